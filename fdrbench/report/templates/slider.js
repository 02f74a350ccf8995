// Shows the stop that the slider is on. Text is only ever set as text.
const stops = JSON.parse(document.getElementById("stops").textContent);
const slider = document.getElementById("slider");

function show() {
  const stop = stops[slider.value];
  for (const element of document.querySelectorAll("[data-live]")) element.textContent = stop[element.dataset.live];
  for (const line of document.querySelectorAll("[data-place]")) {
    for (const end of ["x1", "x2"]) line.setAttribute(end, `${stop.places[line.dataset.place]}%`);
  }
  document.getElementById("answer").className = `answer ${stop.level}`;
  slider.setAttribute("aria-valuetext", stop.answer);

  const checks = document.querySelector("#checks tbody");
  checks.replaceChildren();
  for (const check of stop.checks) {
    const row = checks.insertRow();
    for (const text of check) Object.assign(row.insertCell(), { className: "text", textContent: text });
  }
}

slider.addEventListener("input", show);
show();
