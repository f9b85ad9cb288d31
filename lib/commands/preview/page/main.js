// Starts the page.
/* global shown, onChange, graphics, listSources, showSourceLabels, showPictureLabels, startControls */
/* global showSourceControls, showTimeline, startPlayback, startStage, listenToKeys */
/* global listenToPointer, keepInAddress, followWatcher */
"use strict";

/** @type {Source | undefined} */
let labelledSource;

listSources();
// Before the controls listen, since they mark the chosen one among these buttons.
onChange(() => {
  if (labelledSource === shown.source) return;
  labelledSource = shown.source;
  showSourceLabels();
  showSourceControls();
});
startControls();
startPlayback();
startStage((seen) => {
  showPictureLabels(seen);
  showTimeline();
});
listenToKeys();
listenToPointer();
// Before the address picks a source, whose images are cut to the texture limit.
graphics.start();
keepInAddress();
if (document.getElementById("version")) followWatcher();
