import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { SalePage } from './components/SalePage';
import './styles/page.css';
import './styles/cards.css';

const campaignId = location.pathname.split('/')[2] ?? '';

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <SalePage campaignId={campaignId} />
  </StrictMode>,
);
