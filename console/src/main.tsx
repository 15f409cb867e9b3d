import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Gate } from './shell/gate.tsx';
import { Layout } from './shell/layout.tsx';
import './styles/theme.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/chat.css';
import './styles/trace.css';
import './styles/flow.css';
import './styles/lists.css';

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <Gate>
      <Layout />
    </Gate>
  </StrictMode>,
);
