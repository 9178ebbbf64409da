// The page at /: joins the gallery, the viewer and the tabs around the sky that the URL's # names.
import { wrapped } from './camera.js';
import { Cube } from './cube.js';
import { ask, find } from './dom.js';
import { offerDownloads } from './downloads.js';
import { Gallery } from './gallery.js';
import { addIcons } from './icons.js';
import { acceptFiles } from './intake.js';
import { MaterialForm } from './material.js';
import { attempt, Notice } from './notices.js';
import { call, callForJson, skyAddress, useCredentials } from './server.js';
import { Sharing } from './share.js';
import { runTabs } from './tabs.js';
import { renew, token } from './token.js';
import { upload } from './uploads.js';
import { Viewer } from './viewer.js';
/** @import { Parameters, Sky } from './types.js' */

/** @type {Record<string, string>} */
const LAYOUTS = {
  faces: 'six faces',
  equirect: 'panorama',
  hcross: 'cross',
  vcross: 'upright cross',
};

const projections = find('projections', HTMLFormElement);
const deleteButton = find('delete', HTMLButtonElement);
const gallery = new Gallery();
const cube = new Cube();
const sharing = new Sharing();
const viewer = new Viewer(find('stage', HTMLElement), () => aim());
const material = new MaterialForm(() => look(viewer.view), showSaved);

/** @type {Sky | undefined} */
let sky;

/** @param {Parameters} camera Only its direction and field of view are taken. */
function look({ yaw, pitch, fov }) {
  if (!sky) return;
  const projection = String(new FormData(projections).get('projection'));
  const view = { id: sky.id, v: sky.version, yaw, pitch, ...material.overrides };
  viewer.show(projection === 'perspective' ? { ...view, fov } : { ...view, projection });
}

/** Looks at the sky's best view. Where all of it is shown, a pitch would only bend the horizon. */
function aim() {
  if (!sky) return;
  const projection = new FormData(projections).get('projection');
  const rotation = Number(material.overrides.rotation ?? sky.material.rotation);
  const yaw = projection === 'cross' ? 0 : Math.round(wrapped(sky.best_view.yaw - rotation));
  const pitch = projection === 'perspective' ? sky.best_view.pitch : 0;
  look({ yaw: String(yaw), pitch: String(pitch), fov: '60' });
}

/** @param {Sky} record */
function describe(record) {
  sky = record;
  const origin = sky.builtin ? 'built in' : (LAYOUTS[sky.layout] ?? sky.layout);
  const facts = [`${sky.face_size} px`, sky.hdr ? 'HDR' : '8-bit', origin];
  document.title = `${sky.id} · skyboxd`;
  find('name', HTMLElement).textContent = sky.id;
  find('facts', HTMLElement).textContent = facts.join(' · ');
  deleteButton.hidden = !!sky.builtin;
  gallery.choose(sky.id);
  material.show(sky);
  cube.show(sky);
}

/** @param {Sky} saved */
function showSaved(saved) {
  new Notice(saved.id).finish({ kind: 'done', text: 'Material saved.' });
  gallery.update(saved);
  if (saved.id !== sky?.id) return;
  describe(saved);
  look(viewer.view);
}

function wantedId() {
  return location.hash.slice(1) || (gallery.firstId ?? 'default');
}

function openWanted() {
  const id = wantedId();
  return attempt('The sky could not be opened', async () => {
    const record = await callForJson(skyAddress(id));
    if (id !== wantedId()) return;
    describe(record);
    aim();
    scrollTo({ top: 0 });
  });
}

function openFirst() {
  history.replaceState(null, '', `#${gallery.firstId ?? 'default'}`);
  return openWanted();
}

async function deleteSky() {
  if (!sky) return;
  const { id } = sky;
  find('delete-name', HTMLElement).textContent = id;
  if ((await ask(find('delete-dialog', HTMLDialogElement))) !== 'delete') return;
  await call(skyAddress(id), { method: 'DELETE' });
  await gallery.remove(id);
  await openFirst();
}

/** @param {Sky[]} skies */
function showStored(skies) {
  gallery.add(skies);
  openFirst();
}

useCredentials({ token, renew });
addIcons();
runTabs(find('tabs', HTMLElement));
acceptFiles((files) => upload(files, showStored));
viewer.onChange = () => sharing.show(viewer.view);
projections.onchange = aim;
deleteButton.onclick = () => attempt('The sky was not deleted', deleteSky);
addEventListener('hashchange', openWanted);

await attempt('The skies could not be listed', async () => {
  await gallery.loadPage();
  await Promise.all([openWanted(), offerDownloads(() => viewer.view)]);
  if (!sky) await openFirst();
});
