// Runs a command in a console of its own, and sends an event to each process on that console once
// the file `now` exists. It exits with the command's status.
//
//     console.exe EVENT COMMAND
//
// Wine cannot be made to close a console's window, so this does what Windows then does: it starts
// a thread at `CtrlRoutine` in each process, and kills the command after five seconds.

#include <stdlib.h>
#include <windows.h>

enum { FAILED = 99, MOST_PROCESSES = 16 };

int main(int count, char **args) {
    STARTUPINFOA startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION command;
    if (count != 3 ||
        !CreateProcessA(NULL, args[2], NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &startup, &command)) {
        return FAILED;
    }
    while (GetFileAttributesA("now") == INVALID_FILE_ATTRIBUTES) {
        if (WaitForSingleObject(command.hProcess, 50) != WAIT_TIMEOUT) return FAILED;
    }

    DWORD ids[MOST_PROCESSES];
    FreeConsole();
    DWORD attached = AttachConsole(command.dwProcessId) ? GetConsoleProcessList(ids, MOST_PROCESSES) : 0;
    if (attached == 0 || attached > MOST_PROCESSES) {
        TerminateProcess(command.hProcess, FAILED);
        return FAILED;
    }
    // The system's libraries have the same address in every process.
    void *routine = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    for (DWORD i = 0; i < attached; i++) {
        if (ids[i] == GetCurrentProcessId()) continue;
        HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, ids[i]);
        CreateRemoteThread(process, NULL, 0, routine, (void *)(size_t)atoi(args[1]), 0, NULL);
    }

    DWORD status = FAILED;
    if (WaitForSingleObject(command.hProcess, 5000) == WAIT_TIMEOUT) {
        TerminateProcess(command.hProcess, FAILED);
    } else {
        GetExitCodeProcess(command.hProcess, &status);
    }
    return (int)status;
}
