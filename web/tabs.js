// Tabs that a click or the arrow keys choose.
import { find } from './dom.js';

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {HTMLElement} list Its buttons name their panels in `aria-controls`. */
export function runTabs(list) {
  const tabs = [...list.querySelectorAll('button')];

  /** @param {HTMLButtonElement} chosen */
  function choose(chosen) {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      find(tab.getAttribute('aria-controls') ?? '', HTMLElement).hidden = tab !== chosen;
    }
  }

  tabs.forEach((tab, index) => {
    tab.onclick = () => choose(tab);
    tab.onkeydown = ({ key }) => {
      if (!STEPS[key]) return;
      const next = tabs[(index + STEPS[key] + tabs.length) % tabs.length];
      choose(next);
      next.focus();
    };
  });
  choose(tabs[0]);
}
