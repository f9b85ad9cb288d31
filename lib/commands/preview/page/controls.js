// The groups of buttons, the timeline and the speed: they change the state, and show it.
/* global byId, inputById, buttonsIn, make, FIT, state, shown, change, onChange, offers, viewName */
/* global viewsOf, isBlending, wrap, seek */
/* exported GROUPS, choicesIn, chooseNext, showSourceControls, showTimeline, startControls */
"use strict";

/**
 * Buttons of which one is chosen: its value, and what choosing another changes.
 * @type {Record<string, {chosen: () => string, changes: (value: string) => Partial<State>}>}
 */
const GROUPS = {
  sources: { chosen: () => shown.source.path, changes: (source) => ({ ...FIT, source, frame: 0 }) },
  clips: { chosen: () => shown.clip?.name ?? "", changes: (clip) => ({ clip }) },
  modes: { chosen: () => state.mode, changes: (mode) => ({ ...FIT, mode }) },
  views: { chosen: viewName, changes: (view) => ({ view }) },
  blends: { chosen: () => state.blend, changes: (blend) => ({ blend }) },
  backdrops: { chosen: () => state.backdrop, changes: (backdrop) => ({ backdrop }) },
};

/** @param {string} id of a group */
const choicesIn = (id) => buttonsIn(id).filter((button) => !button.closest("[hidden]"));

/** @param {string} id of a group @param {number} step */
function chooseNext(id, step) {
  const buttons = choicesIn(id);
  const at = buttons.findIndex(({ value }) => value === GROUPS[id].chosen());
  // The filter may have hidden the chosen one.
  const next = at < 0 ? buttons.at(step > 0 ? 0 : -1) : buttons[wrap(at + step, buttons.length)];
  next?.click();
  return next;
}

/** @param {string} id of a group */
function showChoice(id) {
  const chosen = GROUPS[id].chosen();
  const choices = choicesIn(id);
  // Tab stops once in a group, and the arrows move within it.
  const stop = choices.find(({ value }) => value === chosen) ?? choices[0];
  for (const button of buttonsIn(id)) {
    const isChosen = button.value === chosen;
    if (isChosen && button.ariaPressed !== "true") button.scrollIntoView({ block: "nearest" });
    button.ariaPressed = String(isChosen);
    button.tabIndex = button === stop ? 0 : -1;
  }
}

function showSourceControls() {
  const { source } = shown;
  const views = viewsOf(source);
  byId("clips").hidden = source.clips.length < 2;
  byId("clips").replaceChildren(
    ...source.clips.map(({ name }) => make("button", { value: name, textContent: name })),
  );
  byId("maps").hidden = views.length < 2;
  byId("blends").hidden = !offers("motion");
  byId("views").replaceChildren(
    ...views.map(([value, textContent]) => make("button", { value, textContent })),
  );
}

function showSpeed() {
  const select = /** @type {HTMLSelectElement} */ (byId("speed"));
  const value = String(state.speed);
  if (select.value === value) return;
  // A link may have a speed of its own.
  if (![...select.options].some((option) => option.value === value)) {
    const faster = [...select.options].find((option) => Number(option.value) > state.speed);
    select.add(new Option(`${value}\u00D7`, value), faster);
  }
  select.value = value;
}

function showTimeline() {
  const last = (shown.clip?.frames.length ?? 1) - 1;
  const step = isBlending() ? "any" : 1;
  const scrub = Object.assign(inputById("scrub"), { max: last, step, value: state.frame });
  const tick = Math.ceil((5 * last) / scrub.clientWidth) / last || 1;
  scrub.style.setProperty("--tick", `calc((100% - 4px) * ${tick})`);
  scrub.style.setProperty("--played", `${(100 * state.frame) / (last || 1)}%`);
}

function startControls() {
  for (const [id, { chosen, changes }] of Object.entries(GROUPS)) {
    byId(id).onclick = ({ target }) => {
      const button = /** @type {Element} */ (target).closest("button");
      if (button && button.value !== chosen()) change(changes(button.value));
    };
  }
  byId("scrub").oninput = () => seek(inputById("scrub").valueAsNumber);
  byId("speed").onchange = () => change({ speed: Number(inputById("speed").value) });
  onChange(() => {
    Object.keys(GROUPS).forEach(showChoice);
    byId("play").ariaPressed = String(state.playing);
    byId("fit").ariaPressed = String(!state.zoom);
    showSpeed();
  });
}
