// The errors and notices that lie over the picture.
/* global byId, make */
/* exported showMessages, dismissNotices */
"use strict";

/**
 * @typedef {object} Message
 * @property {string} text
 * @property {boolean} [isNotice] it can be dismissed; an error stays as long as its cause
 * @property {{label: string, run: () => void}} [action]
 */

/** @param {Message} message */
function messageElement({ text, isNotice, action }) {
  const element = make("div", { className: isNotice ? "notice" : "error" });
  element.append(make("pre", { textContent: text }));
  if (action) element.append(make("button", { textContent: action.label, onclick: action.run }));
  if (isNotice) {
    const onclick = () => element.remove();
    element.append(make("button", { className: "dismiss", ariaLabel: "Dismiss", onclick }));
  }
  return element;
}

/**
 * Replaces one topic's messages. If they are the same, dismissed ones stay away.
 * @param {"watcher" | "graphics" | "source" | "link"} topic @param {Message[]} messages
 */
function showMessages(topic, messages) {
  const list = byId(`${topic}-messages`);
  const texts = JSON.stringify(messages);
  if (list.dataset.texts === texts) return;
  list.dataset.texts = texts;
  list.replaceChildren(...messages.map(messageElement));
}

/** False if there were none. */
function dismissNotices() {
  const notices = byId("messages").querySelectorAll(".notice");
  notices.forEach((notice) => notice.remove());
  return notices.length > 0;
}
