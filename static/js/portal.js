// Behaviour that any page can ask for with a data- attribute.

// data-key="c": the key presses a button or link, or moves to a field. Ctrl+Enter sends a form from its text box.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (event.key === "Escape") {
    document.querySelectorAll("details.dropdown[open]").forEach((menu) => (menu.open = false));
    if (typing) event.target.blur();
  }
  if (typing && event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const target = [...document.querySelectorAll("[data-key]")].find(
    (element) => element.dataset.key === event.key.toLowerCase() && !element.closest("details:not([open]) > :not(summary), [hidden]"),
  );
  if (!target) return;
  event.preventDefault();
  target.matches("input, textarea") ? target.focus() : target.click();
});

document.addEventListener("click", (event) => {
  document.querySelectorAll("details.dropdown[open]").forEach((menu) => menu.contains(event.target) || (menu.open = false));
  const toggle = event.target.closest(".menu-button");
  toggle?.setAttribute("aria-expanded", toggle.getAttribute("aria-expanded") === "false");
});

// data-confirm="Really?" on a form asks first. data-busy on a form shows its .busy part while it is sent.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if ("busy" in form.dataset) form.querySelector(".busy").hidden = false;
});

// data-autosubmit on a form sends it whenever a field changes. If the same page comes back, the field has the focus again.
document.addEventListener("change", ({ target }) => {
  const form = target.closest("form[data-autosubmit]");
  if (!form) return;
  sessionStorage.setItem("changed", JSON.stringify([location.pathname, target.id, scrollY]));
  form.requestSubmit();
});
const [changedPage, changedField, scrolled] = JSON.parse(sessionStorage.getItem("changed") ?? "[]");
sessionStorage.removeItem("changed");
if (changedPage === location.pathname && changedField) {
  scrollTo(0, scrolled);
  document.getElementById(changedField)?.focus();
}

// data-follow on an element with an id keeps it up to date for a minute, while something just asked for takes place.
for (const part of document.querySelectorAll("[data-follow]")) {
  const renew = async () => {
    const html = await fetch(location.href, { redirect: "error" }).then((reply) => reply.text()).catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(part.id);
    if (fresh && fresh.textContent !== part.textContent && !part.contains(document.activeElement)) part.replaceChildren(...fresh.childNodes);
  };
  for (const seconds of [2, 5, 10, 25, 60]) setTimeout(renew, seconds * 1000);
}

// data-job="/jobs/1/status/" keeps a progress bar moving, and reloads the page when the job ends.
for (const panel of document.querySelectorAll("[data-job]")) {
  const poll = async () => {
    const job = await fetch(panel.dataset.job).then((reply) => reply.json()).catch(() => null);
    if (job?.finished) return location.reload();
    if (job) {
      if (job.progress) panel.querySelector("progress").value = job.progress; // until then the bar only shows life
      panel.querySelector("output").value = `${Math.round(job.progress * 100)}%`;
      document.getElementById("worker-down").hidden = job.worker;
    }
    setTimeout(poll, job ? 400 : 3000);
  };
  poll();
}
