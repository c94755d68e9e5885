import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { HomePage } from './components/HomePage';
import { PreviewPage } from './components/PreviewPage';
import { NoSalePage, SalePage } from './components/SalePage';
import { SeriesPage } from './components/SeriesPage';
import { WalletPage } from './wallet/WalletPage';
import './styles/page.css';
import './styles/cards.css';
import './styles/shop.css';

function pageAt(path: string) {
  const [, section, id] = path.split('/');
  if (!section) return <HomePage />;
  if (section === 'vouchers') return <WalletPage />;
  if (section === 'preview') return <PreviewPage />;
  if (section === 's' && id) return <SeriesPage slug={id} />;
  return id ? <SalePage campaignId={id} /> : <NoSalePage />;
}

createRoot(document.getElementById('root') as HTMLElement).render(<StrictMode>{pageAt(location.pathname)}</StrictMode>);
