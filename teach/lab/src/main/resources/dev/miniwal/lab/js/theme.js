import { byId } from "./dom.js";

const root = document.documentElement;

// The page follows the system until the user chooses.
root.style.colorScheme = localStorage.getItem("theme") ?? "";

byId("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.style.colorScheme = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.style.colorScheme);
};
