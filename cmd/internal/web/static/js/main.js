// Starts the page. Each part draws itself when the state that it watches changes.

import { byId, toast } from './dom.js';
import './bench.js';
import './header.js';
import './overview.js';
import './toolbar.js';
import './transcript.js';
import { start } from './session.js';
import { update } from './state.js';

const views = ['files', 'transcript', 'bench'];

function showView() {
  const view = views.find((name) => `#${name}` === location.hash) ?? 'files';
  for (const name of views) byId(`${name}-view`).hidden = name !== view;
  update({ view });
  if (view === 'files') byId('scroller').focus();
}

addEventListener('hashchange', showView);
// Whatever a click set going and could not finish is told here.
addEventListener('unhandledrejection', ({ reason }) => toast(reason.message));

showView();
start().catch((error) => update({ problem: error.message }));
