// The list of sources, with their thumbnails and the filter.
/* global byId, inputById, buttonsIn, contextOf, make, sources, loadImages, imagesOf, layOutFrame */
/* global graphics, shown, change */
/* exported listSources, setFilter */
"use strict";

/** @param {Source} source @param {HTMLCanvasElement} canvas */
async function drawThumbnail(source, canvas) {
  await loadImages(source, graphics.textureLimit);
  // Effects tend to start from nothing, and sweeps too.
  const middle = source.clips[source.clips.length >> 1];
  if (!middle || !source.pages.length) return;
  const { size, pieces } = layOutFrame(source, middle, middle.frames.length >> 2);
  const scale = Math.min(canvas.width / size.w, canvas.height / size.h);
  const left = (canvas.width - size.w * scale) / 2;
  const top = (canvas.height - size.h * scale) / 2;
  // A failure is reported once the source is chosen.
  graphics.attempt((painter) => {
    painter.paint(contextOf(canvas), pieces, { scale, left, top }, { backdrop: "dark" });
    painter.textures.keepOnly(imagesOf(shown.source.pages));
  });
}

/** @param {Source} source */
function sourceButton(source) {
  const canvas = make("canvas", { width: 120, height: 88 });
  const className = source.errors.length ? "failed" : "";
  const button = make("button", { value: source.path, title: source.path });
  button.append(canvas, make("span", { className, textContent: source.data?.name ?? source.path }));
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    drawThumbnail(source, canvas);
  });
  graphics.addEventListener("change", () => graphics.painter && observer.observe(canvas));
  return button;
}

/** @param {string} text */
function setFilter(text) {
  if (inputById("filter").value !== text) inputById("filter").value = text;
  const wanted = text.trim().toLowerCase();
  const buttons = buttonsIn("sources");
  for (const button of buttons)
    button.hidden = !`${button.value} ${button.textContent}`.toLowerCase().includes(wanted);
  byId("no-match").hidden = buttons.some((button) => !button.hidden);
  change({}); // Tab must stop on a source that shows
}

function listSources() {
  byId("library").hidden = sources.length < 2;
  byId("sources").append(...sources.map(sourceButton));
  byId("filter").oninput = () => setFilter(inputById("filter").value);
}
