import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { refresh } from './api.js';
import { App } from './frame/app.js';
import './styles/index.css';
import { takeTokenFromAddress } from './token.js';

takeTokenFromAddress();
// After a restart, the new address differs only in its fragment, so an open tab does not load again.
addEventListener('hashchange', () => takeTokenFromAddress() && refresh());

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
