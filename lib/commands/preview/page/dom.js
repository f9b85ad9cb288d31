// Short ways to find and make elements.
/* exported byId, inputById, buttonsIn, contextOf, make, setText, view */
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
const buttonsIn = (id) => [...byId(id).querySelectorAll("button")];
/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {object} properties */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Leaves equal text alone, so that it stays selected. @param {string} id @param {string} text */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

const view = /** @type {HTMLCanvasElement} */ (byId("view"));
