// One conversation on the page: sending, listening, and its buttons.

import { Refused, pause } from "./api.js";
import { Proofs } from "./proofs.js";
import { element, page, renderMessage, showCardState, showRating } from "./render.js";

const [log, scroller, banner, activity, speaker] = ["log", "scroller", "banner", "activity", "speaker"].map((id) =>
  document.getElementById(id),
);
const SLOW_SECONDS = 10;
const TYPING_SECONDS = 1;

export class Conversation {
  /** `id` is null until the first message. `onDenied` runs when this visitor may no longer see it. */
  constructor(api, id, { onDenied, onUnsent, onMessage }) {
    Object.assign(this, { api, id, onDenied, onUnsent, onMessage });
    this.proofs = new Proofs(this);
    this.stop = new AbortController();
    this.outbox = Promise.resolve();
    this.unconfirmed = new Map(); // client id → the bubble shown before the server had the message
    this.unanswered = new Set();
    this.withStaff = false;
    this.typedAt = 0;
    const choices = page.starters.map((label) => ({ label }));
    log.replaceChildren(renderMessage({ role: "bot", text: page.greeting, choices }));
    log.querySelector("footer").remove(); // the greeting was never sent, so it has no time
    log.addEventListener("click", (event) => this.click(event.target.closest("button")), { signal: this.stop.signal });
    this.showActivity();
    if (id) this.listen();
  }

  close() {
    this.stop.abort();
    clearTimeout(this.slow);
    log.replaceChildren();
  }

  listen() {
    const onConnection = (isUp) => (banner.textContent = isUp ? "" : page.words.offline);
    const onEvent = (name, data) => this.receive(name, data);
    this.api.listen(this.id, this.stop.signal, { onEvent, onConnection }).catch(this.onDenied);
  }

  receive(name, data) {
    if (name === "message") {
      if (data.role === "customer" && !this.withStaff) this.unanswered.add(data.id);
      data.answers.forEach((id) => this.unanswered.delete(id));
      const shown = this.unconfirmed.get(data.client_id);
      if (shown) this.unconfirmed.delete(data.client_id);
      else this.show(renderMessage(data));
      this.onMessage(data);
    } else if (name === "card") {
      const card = log.querySelector(`.action[data-id="${data.id}"]`);
      if (card) showCardState(card, data.state);
    } else if (name === "takeover" || name === "handback") {
      this.withStaff = name === "takeover";
      this.unanswered.clear();
      this.show(element("p", { className: "notice" }, page.words[name]));
    } else if (name === "proof") {
      this.show(element("p", { className: "notice" }, page.words[data.level].replace("{code}", () => data.code)));
    }
    this.proofs.receive(name, data);
    this.showActivity({ progress: data.text, delayed: page.words.delayed }[name]);
  }

  show(node) {
    const isAtEnd = scroller.scrollTop > -160; // it scrolls from the bottom, which is 0
    // Only the newest buttons still mean anything.
    if (node.matches(".message")) log.querySelectorAll(".choices").forEach((choices) => choices.remove());
    log.append(node);
    if (isAtEnd || node.matches(".customer, form")) scroller.scrollTop = 0;
  }

  showActivity(text = page.words.reading) {
    speaker.textContent = this.withStaff ? page.words.staff : page.words.bot;
    activity.textContent = this.unanswered.size ? text : "";
    clearTimeout(this.slow);
    if (this.unanswered.size) this.slow = setTimeout(() => this.showActivity(page.words.delayed), SLOW_SECONDS * 1000);
  }

  send(text) {
    if (this.proofs.takes(text)) return;
    const clientId = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const bubble = renderMessage({ role: "customer", text });
    this.unconfirmed.set(clientId, bubble);
    this.show(bubble);
    this.outbox = this.outbox.then(() => this.deliver(text, clientId, bubble));
  }

  /** So that the bot waits for the rest of an unfinished request. */
  noteTyping() {
    if (!this.unanswered.size || Date.now() - this.typedAt < TYPING_SECONDS * 1000) return;
    this.typedAt = Date.now();
    this.post("typing").catch(() => {});
  }

  async post(path, body) {
    if (!this.id) {
      this.id = (await this.api.post("/conversations")).id;
      this.listen();
    }
    return this.api.post(`/conversations/${this.id}/${path}`, body);
  }

  /** The client id makes it safe to try until the server answers. */
  async deliver(text, clientId, bubble) {
    while (!this.stop.signal.aborted) {
      try {
        await this.post("messages", { text, client_id: clientId });
        banner.textContent = "";
        return;
      } catch (error) {
        if (error instanceof Refused) {
          bubble.remove();
          this.onUnsent(text);
          return this.complain(error);
        }
        banner.textContent = page.words.unsent;
        await pause(2);
      }
    }
  }

  async click(button) {
    const card = button?.closest(".action");
    try {
      if (button?.closest(".choices")) {
        scroller.focus({ preventScroll: true });
        this.send(button.textContent);
      } else if (card) {
        showCardState(card, (await this.api.post(`/actions/${card.dataset.id}/${button.value}`)).state);
      } else if (button?.matches(".rate")) {
        const article = button.closest(".message");
        const rating = button.getAttribute("aria-pressed") === "true" ? null : Number(button.value);
        showRating(article, (await this.api.post(`/messages/${article.dataset.id}/rating`, { rating })).rating);
      }
    } catch (error) {
      if (error.status === 409) showCardState(card, error.body.state);
      else this.complain(error);
    }
  }

  complain(error, where = banner) {
    if ([401, 403, 404].includes(error.status)) this.onDenied();
    else where.textContent = (error instanceof Refused && error.message) || page.words.failed;
  }
}
