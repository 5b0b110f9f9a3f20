// Sends a form's fields without leaving the page. A redirect means that the session has ended.
const sendFields = (form, fields) =>
  fetch(form.action, {
    method: "POST",
    redirect: "error",
    headers: { "X-Requested-With": "fetch" },
    body: new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value, ...fields }),
  });

// data-mark on a form of label buttons saves the label in place. If that fails, the form is sent the usual way.
document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!("mark" in form.dataset)) return;
  event.preventDefault();
  const reply = await sendFields(form, { value: submitter.value }).catch(() => null);
  if (!reply?.ok) {
    delete form.dataset.mark;
    return form.requestSubmit(submitter);
  }
  form.querySelectorAll("button").forEach((button) => button.setAttribute("aria-pressed", button === submitter));
});

// The queue. The next post is already here, so an answer shows it at once; answers go to the server in order.
function runQueue(form) {
  const part = (name) => form.querySelector(`[data-part=${name}]`);
  const answered = []; // {post, button, label}, for undoing
  let hand = [];
  let shown = null;
  let unsent = 0;
  let sending = Promise.resolve();

  function show() {
    if (shown !== hand[0]) {
      shown = hand[0];
      part("post").innerHTML = shown?.html ?? ""; // rendered and escaped by the server
    }
    part("post").hidden = !shown;
    part("waiting").hidden = Boolean(shown) || !unsent;
    part("empty").hidden = Boolean(shown) || unsent > 0;
    for (const button of part("answers").children) button.disabled = button.value === "undo" ? !answered.length : !shown;
    const last = answered.at(-1);
    part("last").hidden = !last;
    if (last) {
      const [badge, text] = part("last").children;
      badge.className = `badge ${last.button.value}`;
      badge.textContent = last.button.firstChild.textContent;
      text.textContent = last.text;
    }
  }

  async function deliver(fields) {
    for (;;) {
      const reply = await sendFields(form, fields).then((reply) => reply.json()).catch(() => null);
      part("offline").hidden = Boolean(reply);
      if (reply) return reply;
      await new Promise((resolve) => setTimeout(resolve, 2000));
      await renewToken();
    }
  }

  // Signing in again, in another tab, gives a new token.
  async function renewToken() {
    const page = await fetch(location.href, { redirect: "error" }).then((reply) => reply.text()).catch(() => "");
    const token = /name="csrfmiddlewaretoken" value="(\w+)"/.exec(page)?.[1];
    if (token) form.elements.csrfmiddlewaretoken.value = token;
  }

  // The server's hand is the truth, since a claim may have lapsed; but what is being read stays on screen.
  function accept(reply) {
    part("refusal").hidden = !reply.error;
    part("refusal").textContent = reply.error ?? "";
    if (reply.error) return;
    const known = new Set([...hand.slice(0, 1), ...answered.map(({ post }) => post)].map(({ id }) => id));
    hand = [...hand.slice(0, 1), ...reply.hand.filter(({ id }) => !known.has(id))];
    for (const count of form.querySelectorAll("[data-count]")) count.textContent = reply[count.dataset.count];
  }

  function send(fields, then = () => {}) {
    unsent += 1;
    sending = sending.then(async () => {
      const reply = await deliver(fields());
      unsent -= 1;
      then(reply);
      accept(reply);
      show();
    });
    show();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (button.value === "undo") {
      const last = answered.pop();
      hand.unshift(last.post);
      send(() => ({ undo: last.label ?? "" }));
    } else {
      const answer = { post: hand.shift(), button, text: part("post").querySelector("p").textContent };
      answered.push(answer);
      send(() => ({ post: answer.post.id, value: button.value }), (reply) => (answer.label = reply.label));
    }
  });
  addEventListener("beforeunload", (event) => unsent && answered.length && event.preventDefault());
  send(() => ({}));
}

const queueForm = document.getElementById("queue");
if (queueForm) runQueue(queueForm);
