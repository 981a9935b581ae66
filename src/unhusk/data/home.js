// Send a pasted or dropped page to /inspect, and show the report in a frame that has no origin.

const $ = (id) => document.getElementById(id);

function show(report) {
  $("start").hidden = report;
  $("viewer").hidden = !report;
  if (!report) $("html").focus();
}

function complain(message) {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}

// A file goes as bytes with no charset, so that the service works out its encoding.
async function inspect(body, type) {
  const settings = ["url", "template"].map((id) => [id, $(id).value.trim()]);
  const query = new URLSearchParams(settings.filter(([, value]) => value));
  complain("");
  Object.assign($("inspect"), { disabled: true, textContent: "Reading…" });
  try {
    const answer = await fetch(`inspect?${query}`, { method: "POST", body, headers: { "Content-Type": type } });
    if (!answer.ok) throw new Error((await answer.json()).detail);
    const report = await answer.text();
    URL.revokeObjectURL($("save").href);
    $("save").href = URL.createObjectURL(new Blob([report], { type: "application/octet-stream" }));
    // A new frame each time, in a viewer that is already shown: the report measures itself as it starts.
    show(true);
    $("report").replaceWith(Object.assign($("report").cloneNode(), { srcdoc: report }));
    $("report").focus();
  } catch (error) {
    show(false);
    complain(`The page could not be inspected: ${error.message}`);
  }
  Object.assign($("inspect"), { disabled: false, textContent: "Inspect" });
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  const html = $("html").value;
  const isNoPage = /^(https?:\/\/\S+)?$/.test(html.trim());
  if (isNoPage) complain("Paste the page's HTML, or choose a file. This service fetches no URLs.");
  else inspect(html, "text/html; charset=utf-8");
};
$("html").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit();
};
$("choose").onclick = () => $("file").click();
$("file").onchange = async () => {
  if ($("file").files.length) await inspect($("file").files[0], "text/html");
  $("file").value = "";
};
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  inspect(event.dataTransfer.files[0], "text/html");
};
$("back").onclick = () => show(false);
$("template").hidden = $("template").length === 1;
$("address").textContent = new URL(".", location).href;
