import { Button } from '@mantine/core';
import { modals, ModalsProvider } from '@mantine/modals';
import { Lock, TriangleAlert } from 'lucide-react';
import { Fragment, useEffect, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { createBrowserRouter, Navigate, Outlet, ScrollRestoration, useLocation, type RouteObject } from 'react-router';
import type { Role } from '../shared/schema.generated';
import { useSession } from './api/session';
import { Empty } from './components/Empty';
import { NotFound } from './components/NotFound';
import { Loading } from './components/QueryView';
import { Invitation } from './features/account/Invitation';
import { Setup } from './features/account/Setup';
import { pages, type PageEntry } from './pages';
import { SessionGate } from './SessionGate';

function Root() {
  return (
    <ModalsProvider>
      <Outlet />
      <ScrollRestoration getKey={({ pathname, search, key }) => (search.includes('after=') ? key : pathname)} />
    </ModalsProvider>
  );
}

function Start() {
  const { may } = useSession();
  const first = pages.find((page) => page.nav && may(...page.roles));
  return <Navigate to={`/${first?.path ?? 'password'}`} replace />;
}

function Guard({ roles, children }: { roles: readonly Role[]; children: ReactNode }) {
  const { t } = useTranslation();
  const { may } = useSession();
  const { pathname, key: visit } = useLocation();
  // A question from `confirm` is drawn outside its page, and must not outlive it.
  useEffect(() => () => modals.closeAll(), [visit]);
  if (!may(...roles)) return <Empty icon={Lock} title={t('error.forbidden')} hint={t('error.forbiddenHint')} />;
  // The key keeps one record's data and form from showing under another's address.
  return <Fragment key={pathname}>{children}</Fragment>;
}

function Crashed() {
  const { t } = useTranslation();
  return (
    <Empty icon={TriangleAlert} title={t('error.crashed')} hint={t('error.crashedHint')}>
      <Button onClick={() => location.reload()}>{t('error.reload')}</Button>
    </Empty>
  );
}

function route({ path, roles, load }: PageEntry): RouteObject {
  return {
    path,
    ErrorBoundary: Crashed,
    HydrateFallback: Loading,
    lazy: async () => {
      const { default: Content } = await load();
      const element = (
        <Guard roles={roles}>
          <Content />
        </Guard>
      );
      return { element };
    },
  };
}

/** The admin site's addresses. Links leave out the /admin in front. */
export const router = createBrowserRouter(
  [
    {
      Component: Root,
      ErrorBoundary: Crashed,
      children: [
        { path: 'setup', Component: Setup },
        { path: 'invitation', Component: Invitation },
        {
          Component: SessionGate,
          children: [{ index: true, Component: Start }, ...pages.map(route), { path: '*', Component: NotFound }],
        },
      ],
    },
  ],
  { basename: '/admin' },
);
