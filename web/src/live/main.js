// The script of the pages about jobs and schedules.

import { offerToQuit } from "../common/coordinator.js";
import { listenToActions } from "./actions.js";
import { refresh } from "./refresh.js";
import { offerTools } from "./tools.js";
import { Upload } from "./upload.js";

const PAUSE_MS = 1000;

/** @returns {Promise<void>} */
async function keepFresh() {
  if (!document.hidden) await refresh();
  setTimeout(keepFresh, PAUSE_MS);
}

const upload = document.getElementById("upload");
if (upload) new Upload(upload);
const tools = document.getElementById("tools");
if (tools) offerTools(tools);
listenToActions();
offerToQuit();
setTimeout(keepFresh, PAUSE_MS);
