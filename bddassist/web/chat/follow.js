// Runs after each turn: shows its end, and gives the keyboard back to the message box.
document.querySelector(".st-key-scroller")?.scrollTo(0, 0);
if (!document.activeElement?.matches("input, textarea") && !document.querySelector("[role=dialog]")) {
  document.querySelector(".st-key-message textarea")?.focus({ preventScroll: true });
}
// The server does not see typing in a card, and a second opinion must not replace the card under it.
document.oninput = (event) => {
  if (event.target.closest(".st-key-card")) document.querySelector(".st-key-stop-consulting button")?.click();
};
