// Follows `preview --watch`, by loading the script that commands/preview/live.c writes.
/* global byId, inputById, make, setText, showMessages, writeAddress */
/* exported reloadUnless, hearWatcher, followWatcher */
"use strict";

/**
 * @typedef {object} WatcherReport
 * @property {number} time when it was written, in seconds since 1970; it is written each second
 * @property {"watching" | "baking" | "failed" | "stopped"} status
 * @property {string} cause of the last two
 */

const POLL_MILLISECONDS = 200;
const SILENCE_MILLISECONDS = 5000;
const RUN_AGAIN = "Run fxbake preview --watch again to follow your saves.";

/** Each status's label, and its message. @type {Record<string, [string, string?]>} */
const WATCHER_STATUSES = {
  connecting: ["Connecting"],
  watching: ["Watching"],
  baking: ["Baking"],
  failed: ["Out of date", "fxbake could not update this page, and keeps trying."],
  stopped: ["Not watching", `fxbake has stopped. ${RUN_AGAIN}`],
  silent: ["Not watching", `fxbake no longer answers: it was killed, crashed or is suspended. ${RUN_AGAIN}`],
  ended: ["Not watching"],
};

/** @type {WatcherReport | undefined} */
let lastReport;
let lastChange = performance.now(); // of the report's time
let hasChanged = false;

/** The script calls this first. @param {string} version */
function reloadUnless(version) {
  const own = inputById("version").value;
  // A script that was left behind may name a page that no reload brings, so each gets one try.
  const attempt = version === own ? null : `${own} ${version}`;
  if (history.state === attempt) return;
  history.replaceState(attempt, "");
  if (!attempt) return;
  writeAddress();
  location.reload();
}

/** And then this. @param {WatcherReport} report */
function hearWatcher(report) {
  if (report.time !== lastReport?.time) {
    hasChanged = Boolean(lastReport);
    lastChange = performance.now();
  }
  lastReport = report;
}

function watcherStatus() {
  if (lastReport?.status === "stopped") return "stopped";
  if (performance.now() - lastChange > SILENCE_MILLISECONDS) return "silent";
  if (!lastReport) return "connecting";
  // An old time proves nothing, since the watcher may be on a machine with another clock.
  const isRecent = Math.abs(Date.now() - 1000 * lastReport.time) < SILENCE_MILLISECONDS;
  return hasChanged || isRecent ? lastReport.status : "connecting";
}

/** @param {string} status */
function showWatcher(status) {
  const [label, message] = WATCHER_STATUSES[status];
  const title = status === "ended" ? `fxbake was ended, as by Ctrl-C. ${RUN_AGAIN}` : "";
  Object.assign(byId("live"), { hidden: false, className: status, title });
  setText("live", label);
  const text = [lastReport?.cause, message].filter(Boolean).join("\n");
  showMessages("watcher", message ? [{ text }] : []);
}

function followWatcher() {
  const script = make("script", { src: `${location.pathname}.live.js?${Date.now()}` });
  script.onload = script.onerror = (event) => {
    const isThere = /** @type {Event} */ (event).type === "load";
    showWatcher(isThere ? watcherStatus() : "ended");
    script.remove();
    setTimeout(followWatcher, POLL_MILLISECONDS * (isThere ? 1 : 5));
  };
  document.head.append(script);
}
