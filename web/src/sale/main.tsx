import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { NoSalePage, SalePage } from './components/SalePage';
import './styles/page.css';
import './styles/cards.css';

const campaignId = location.pathname.split('/')[2] ?? '';

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>{campaignId ? <SalePage campaignId={campaignId} /> : <NoSalePage />}</StrictMode>,
);
