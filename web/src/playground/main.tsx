import { createRoot } from 'react-dom/client';
import 'graphiql/style.css';
import { Playground } from './Playground';
import './playground.css';

createRoot(document.getElementById('root') as HTMLElement).render(<Playground />);
