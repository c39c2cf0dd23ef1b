import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './ui/theme.css';
import './ui/ui.css';
import { Layout } from './shell/Layout.tsx';
import { startUp } from './start-up.ts';
import { App } from './store/app.ts';
import { AppContext } from './store/hooks.ts';

const app = new App();
void startUp(app);

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <AppContext value={app}>
      <Layout />
    </AppContext>
  </StrictMode>,
);
