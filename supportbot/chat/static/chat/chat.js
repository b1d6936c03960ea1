// The composer and the menu, around the current conversation.

import { Refused, pause } from "./api.js";
import { Conversation } from "./conversation.js";

const composer = document.getElementById("composer");
const input = composer.querySelector("textarea");
const menu = document.querySelector(".menu");

/** `isKnown` is false for a guest who has yet to write. `onDenied` runs once the visitor's credentials stop working. */
export function startChat(api, { isKnown, onDenied, onMessage = () => {} }) {
  let conversation;
  let isDenied = false;

  function deny() {
    isDenied = true;
    conversation?.close();
    onDenied();
  }

  function open(id) {
    conversation?.close();
    conversation = new Conversation(api, id, { onDenied: deny, onMessage, onUnsent: (text) => (input.value ||= text) });
  }

  async function openLatest() {
    while (!conversation && !isDenied) {
      try {
        open(isKnown ? (await api.get("/conversations/latest")).id : null);
      } catch (error) {
        if (error instanceof Refused) deny();
        else await pause(2);
      }
    }
  }
  const opened = openLatest();

  composer.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = "";
    input.focus();
    await opened;
    conversation?.send(text);
  });

  input.addEventListener("input", () => conversation?.noteTyping());
  input.addEventListener("keydown", (event) => {
    // While a Vietnamese keyboard is composing, Enter finishes the word. Safari says so only by the key code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    composer.requestSubmit();
  });

  document.getElementById("new-chat").addEventListener("click", () => {
    open(null);
    input.focus();
  });
  document.getElementById("find-order").addEventListener("click", () => conversation?.proofs.askForContact("").focus());
  addEventListener("click", (event) => (menu.open &&= Boolean(event.target.closest("summary"))));

  // On a phone, the keyboard would cover the greeting.
  return { focus: () => (matchMedia("(pointer: coarse)").matches ? document.getElementById("scroller") : input).focus() };
}
