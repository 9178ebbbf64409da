// /view: the viewer alone, starting from the render parameters in its URL.
import { without } from './camera.js';
import { find } from './dom.js';
import { Viewer } from './viewer.js';

const stage = find('stage', HTMLElement);

// The server spells out what `preset` and `look` stand for: a preview link cannot ask it.
const query = new URLSearchParams(stage.dataset.start || location.search);
const given = Object.fromEntries([...query].filter(([name, value]) => value || name === 'id'));
const start = without(given, 'frames', 'duration');

const viewer = new Viewer(stage, () => viewer.show(start));
viewer.show(start);
