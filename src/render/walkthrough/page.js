const sections = [...document.querySelectorAll("section")];
const [back, next, slider, all] = ["back", "next", "slider", "all"].map((id) => document.getElementById(id));

function show(wanted) {
  const current = Math.max(0, Math.min(sections.length - 1, wanted));
  sections.forEach((section, at) => (section.hidden = !all.checked && at !== current));
  slider.value = current;
  slider.disabled = all.checked;
  back.disabled = all.checked || current === 0;
  next.disabled = all.checked || current === sections.length - 1;
}

const move = (by) => show(slider.valueAsNumber + by);
back.addEventListener("click", () => move(-1));
next.addEventListener("click", () => move(1));
slider.addEventListener("input", () => move(0));
all.addEventListener("change", () => move(0));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== slider && !event.altKey) move(by);
});

slider.max = sections.length - 1;
document.querySelector("nav").hidden = false;
show(0);
