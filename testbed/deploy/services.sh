#!/usr/bin/env bash
# The manual's systemd commands on an emulated PC, which loses power in the middle of a job.
# It needs debootstrap and QEMU, and takes minutes, so it is run before a release, not in CI.
debian=$(realpath "$(dirname "$0")/../..")/target/debian
[[ -e $debian/vmlinuz ]] ||
    debootstrap --variant minbase --include systemd-sysv,linux-image-cloud-amd64 bookworm "$debian" || exit
source "$(dirname "$0")/common.sh"

cp -a "$debian" pc
for program in galley-coordinator galley-worker; do cp "$(command -v "$program")" pc/usr/local/bin; done
cp -r deploy pc/root
# The first paragraph makes the files. The worker says first-pc, and this script localhost.
(cd pc/root && eval "$(documented docs/operating.md "Tokens and TLS" |
    sed '/^$/,$d; s/^host=localhost/host=first-pc,DNS:localhost/')") 2>openssl.log
printf '%s\n' 'cd /root' "$(documented docs/deploy.md systemd)" sync 'echo Installed' >pc/root/install.sh

echo first-pc >pc/etc/hostname
echo 127.0.0.1 localhost first-pc >pc/etc/hosts
printf '[Match]\nType=ether\n[Network]\nAddress=10.0.2.15/24\n' >pc/etc/systemd/network/cable.network
mkdir pc/etc/systemd/system/galley-worker.service.d
printf '[Service]\nCPUQuota=100%%\n' >pc/etc/systemd/system/galley-worker.service.d/one-core.conf
mkfs.ext4 -q -d pc disk 3G

export GALLEY_COORDINATOR=https://localhost:7117 GALLEY_CA_CERT=pc/root/cert.pem GALLEY_TOKEN_FILE=pc/root/client.token

power_on() {
    qemu-system-x86_64 -accel tcg -smp 2 -m 2G -display none -serial file:console.log \
        -drive file=disk,format=raw,if=virtio -kernel pc/vmlinuz -initrd pc/initrd.img \
        -nic user,model=virtio,restrict=on,hostfwd=tcp:127.0.0.1:7117-:7117 \
        -append "root=/dev/vda rw quiet console=ttyS0 systemd.journald.forward_to_console=1 \
            systemd.wants=systemd-networkd.service $*" &
    machine=$!
    await galley jobs
}
cut_power() {
    kill -KILL "$machine"
    wait "$machine" 2>/dev/null || true
}
checked() { galley jobs | grep -oP '^1 .* \K\d+(?=/\d)'; }
is_under_way() { (($(checked) > 3)); }

echo "The manual's commands"
power_on 'systemd.run="/bin/bash -e /root/install.sh" systemd.run_success_action=none'
await grep -q Installed console.log
await grep -q 'galley-worker.* memory=.*iB' console.log
# Half of the machine's 2 GiB, less the worker's reserve, is a little over 600 MiB.
grep -qE 'threads=1 memory=6[0-9]{2}\.[0-9] MiB' console.log || fail "the worker ignored its cgroup"

echo "A power cut"
archive=("$root/cli/tests/galley/middling.inp" examples)
galley submit "${archive[@]}" --time-limit none >job
await is_under_way
acknowledged=$(checked)
cut_power
# Without a worker, what is checked can only have come from the disk.
power_on systemd.mask=galley-worker.service
kept=$(checked) || fail "the job was lost"
((kept >= acknowledged)) || fail "of $acknowledged results, only $kept were kept"
[[ $(galley jobs) == *running* ]] || fail "the job ended before the power cut"
cut_power

echo "Both services start with the machine"
power_on
galley watch 1 >watch.log 2>&1 || (($? == 1))
galley report 1 --report report.jsonl
galley backup galley.export
equals_local_run report.jsonl "${archive[@]}"
