// The keyboard. A control that has the focus gets the keys that it has a use for, and the page's
// shortcuts get the rest.
/* global byId, inputById, make, FIT, GROUPS, state, change, seek, stepFrame, stepZoom, choicesIn */
/* global chooseNext, setFilter, dismissNotices, readout, redraw */
/* exported listenToKeys */
"use strict";

const helpDialog = /** @type {HTMLDialogElement} */ (byId("keys"));

/**
 * Keys, what they do, and the buttons that do the same.
 * @type {[string[], string, (which: number) => unknown, string[]?][]}
 */
const SHORTCUTS = [
  [[" "], "Play or pause", () => change({ playing: !state.playing }), ["play"]],
  [["ArrowLeft", "ArrowRight"], "Step", (next) => stepFrame(next || -1), ["back", "forward"]],
  [["Home", "End"], "First or last frame", (last) => seek(-last)],
  [["ArrowUp", "ArrowDown"], "Clip", (next) => chooseNext("clips", next || -1)],
  [["PageUp", "PageDown"], "Source", (next) => chooseNext("sources", next || -1)],
  [["/"], "Filter the sources", () => byId("filter").focus()],
  [["-", "+"], "Zoom", (closer) => stepZoom(closer || -1), ["out", "in"]],
  [["0", "1"], "Fit, or actual size", (zoom) => change({ ...FIT, zoom }), ["fit", "zoom"]],
  [["B"], "Backdrop", () => chooseNext("backdrops", 1)],
  [["S"], "Clip or sheet", () => chooseNext("modes", 1)],
  [["V"], "Colour, lit or a map", () => chooseNext("views", 1)],
  [["M"], "Motion blend, cross-fade or steps", () => chooseNext("blends", 1)],
  [["Escape"], "Clear, dismiss or leave", backOut],
  [["?"], "This help", () => helpDialog.showModal(), ["help"]],
];

/** @type {Record<string, number | undefined>} */
const ARROW_STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Or else the body. The help keeps the focus for a moment after it has closed. */
function focusedControl() {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  return helpDialog.contains(focused) ? document.body : focused;
}

/** Undoes one thing, the nearest first. */
function backOut() {
  const focused = focusedControl();
  if (focused === byId("filter") && inputById("filter").value) return setFilter("");
  if (focused !== document.body) return focused.blur();
  if (dismissNotices()) return;
  if (readout.pinned) {
    readout.pinned = undefined;
    return redraw();
  }
  setFilter("");
}

/** Whether the browser is to handle it. @param {HTMLElement} target @param {string} key */
function isNativeKey(target, key) {
  const moves = /^(Arrow|Page|Home|End)/.test(key);
  if (target === byId("filter")) return !/^(Escape|Enter|ArrowUp|ArrowDown|Page.+)$/.test(key);
  if (target === byId("speed")) return moves || /^[ \d]$/.test(key);
  if (target === byId("messages")) return moves;
  return target instanceof HTMLButtonElement && key === " ";
}

/** What the focused control does with the key. @param {HTMLElement} target @param {string} key */
function controlAction(target, key) {
  const step = ARROW_STEPS[key];
  if (target === byId("scrub"))
    return step && (() => stepFrame(key === "ArrowUp" || key === "ArrowDown" ? -step : step));
  if (target === byId("filter")) {
    if (step) return () => chooseNext("sources", step);
    return key === "Enter" && (() => {
      if (!choicesIn("sources").some((button) => button.ariaPressed === "true")) chooseNext("sources", 1);
      target.blur();
    });
  }
  const group = target.parentElement?.id ?? "";
  if (!Object.hasOwn(GROUPS, group)) return undefined;
  if (step) return () => chooseNext(group, step)?.focus();
  const end = choicesIn(group).at(key === "Home" ? 0 : -1);
  return (key === "Home" || key === "End") && (() => {
    end?.click();
    end?.focus();
  });
}

/** @param {KeyboardEvent} event */
function shortcutAction({ key: typed, repeat }) {
  const key = typed === "=" ? "+" : typed.length > 1 ? typed : typed.toUpperCase();
  const [keys, , act] = SHORTCUTS.find(([keys]) => keys.includes(key)) ?? [];
  // A held Space would flicker between playing and pausing.
  return keys && act && (() => (repeat && key === " ") || act(keys.indexOf(key)));
}

/** @param {KeyboardEvent} event */
function answerKey(event) {
  const { key } = event;
  const target = focusedControl();
  // AltGr, which types "/" or "?" on some keyboards, counts as Ctrl and Alt.
  const isModified = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isModified || event.metaKey || event.isComposing) return;
  if (helpDialog.open) return void (key === "?" && helpDialog.close());
  if (isNativeKey(target, key)) return;
  const action = controlAction(target, key) || shortcutAction(event);
  if (!action) return;
  event.preventDefault();
  action();
}

/** A control that was worked by pointer gives up the focus, or Space would work it again. */
function dropPointerFocus() {
  let isByPointer = false;
  addEventListener("pointerdown", () => (isByPointer = true), true);
  addEventListener("keydown", () => (isByPointer = false), true);
  /** @param {string} selector */
  const blur = (selector) => () => {
    if (isByPointer && focusedControl().matches(selector)) focusedControl().blur();
  };
  addEventListener("click", blur("button, #scrub, #messages"));
  addEventListener("change", blur("#speed, #scrub"));
  // In the capturing phase, so that closing the help does not hand the focus back to its button.
  byId("help").addEventListener("click", blur("button"), true);
}

function listenToKeys() {
  for (const [keys, label, act, buttons = []] of SHORTCUTS) {
    const term = make("dt", {});
    const names = keys.map((key) => key.replace("Arrow", "").replace(" ", "Space").replace("Page", "Page "));
    term.append(...names.map((textContent) => make("kbd", { textContent })));
    byId("shortcuts").append(term, make("dd", { textContent: label }));
    buttons.forEach((id, which) => (byId(id).onclick = () => void act(which)));
  }
  helpDialog.onclick = () => helpDialog.close();
  addEventListener("keydown", answerKey);
  dropPointerFocus();
}
