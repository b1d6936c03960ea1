// Builds the page's elements. Everything from the server goes in as text, never as markup.

export const page = JSON.parse(document.getElementById("page").textContent);

export const clone = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const labels = new WeakMap(); // a card speaks its reply's language, whatever the page's

const rows = (details) => details.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);

export function renderMessage(message) {
  const article = clone("message");
  article.classList.add(message.role);
  if (message.id) article.dataset.id = message.id;
  const who = { customer: page.words.you, bot: page.words.bot, staff: message.author || page.words.staff };
  article.querySelector(".who").textContent = `${who[message.role]}:`;
  const bubble = article.querySelector(".bubble");
  bubble.textContent = message.brief ?? message.text;
  if (message.role !== "customer" && message.lang) bubble.lang = message.lang;
  bubble.before(...(message.orders ?? []).map(renderOrder));
  if (message.action) bubble.after(renderAction(message.action));
  if (message.choices?.length) {
    const buttons = message.choices.map(({ label }) => element("button", {}, label));
    bubble.parentElement.append(element("div", { className: "choices" }, ...buttons));
  }
  const at = message.at ? new Date(message.at) : new Date();
  const day = at.toDateString() === new Date().toDateString() ? {} : { dateStyle: "short" };
  article.querySelector("time").textContent = at.toLocaleString(document.documentElement.lang, { timeStyle: "short", ...day });
  if (message.role === "bot" && message.id) showRating(article, message.rating);
  else article.querySelectorAll(".rate").forEach((button) => button.remove());
  return article;
}

export function showRating(article, rating) {
  for (const button of article.querySelectorAll(".rate")) button.setAttribute("aria-pressed", Number(button.value) === rating);
}

function renderOrder(order) {
  const card = clone("order");
  card.querySelector("h2").textContent = order.code;
  card.querySelector(".badge").textContent = order.status_label;
  card.querySelector(".items").textContent = order.items.join(", ");
  card.querySelector("dl").append(...rows(order.details));
  const step = [...card.querySelectorAll("li")].find((item) => item.dataset.status === order.status);
  if (step) step.setAttribute("aria-current", "step");
  else card.querySelector(".progress").remove();
  if (/^https?:\/\//.test(order.tracking_url ?? "")) card.querySelector("a").href = order.tracking_url;
  else card.querySelector("a").remove();
  return card;
}

function renderAction(action) {
  const card = clone("action");
  card.dataset.id = action.id;
  card.querySelector("h2").textContent = action.title;
  card.querySelector("dl").append(...rows(action.details));
  labels.set(card, action.labels);
  for (const button of card.querySelectorAll("button")) button.textContent = action.labels[button.value];
  showCardState(card, action.state);
  return card;
}

export function showCardState(card, state) {
  const hadFocus = card.contains(document.activeElement);
  card.dataset.state = state;
  card.querySelector(".badge").textContent = labels.get(card)[state];
  card.querySelector(".buttons").hidden = state !== "open";
  if (hadFocus && state !== "open") card.querySelector(".badge").focus();
}
