import { Anchor, Button, List, Text, VisuallyHidden } from '@mantine/core';
import { useLocalStorage, useWindowEvent } from '@mantine/hooks';
import { Circle, CircleCheck } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { useQuery } from '../../api/useQuery';
import { Section } from '../../components/Section';
import { ChecklistDocument } from './checklist.generated';

/** A new owner's way to a test purchase. It is gone once the shop has an order. */
export function Checklist() {
  const { t } = useTranslation();
  const [hidden, setHidden] = useLocalStorage({
    key: 'doorbuster.checklistHidden',
    getInitialValueInEffect: false,
    defaultValue: false,
  });
  const [{ data }, reload] = useQuery({ query: ChecklistDocument, pause: hidden });
  const shown = !hidden && data?.orders.nodes.length === 0;
  // The test purchase is made in another tab.
  useWindowEvent('focus', () => shown && reload());
  if (!shown) return null;

  const [newest] = data.newest.nodes;
  const [published] = data.published.nodes;
  const steps = [
    { name: 'shop', done: data.shop.name !== '', to: '/shop' },
    { name: 'mail', done: data.sendsMail, to: '/mail' },
    { name: 'signIn', done: data.shop.emailSignIn, to: '/shop' },
    { name: 'draft', done: Boolean(newest), to: '/campaigns/new' },
    { name: 'publish', done: Boolean(published), to: newest && `/campaigns/${newest.id}` },
    { name: 'buy', done: false, to: published && `/campaigns/${published.id}` },
  ];
  return (
    <Section
      title={t('checklist.title')}
      description={t('checklist.progress', { done: steps.filter(({ done }) => done).length, all: steps.length })}
      actions={
        <Button variant="default" size="xs" onClick={() => setHidden(true)}>
          {t('checklist.hide')}
        </Button>
      }
    >
      <List type="ordered" spacing="xs" size="sm" p={0} styles={{ itemWrapper: { alignItems: 'start' } }}>
        {steps.map(({ name, done, to }) => (
          <List.Item key={name} icon={done ? <CircleCheck size={20} color="teal" /> : <Circle size={20} color="gray" />}>
            {to && !done ? (
              <Anchor component={Link} to={to} size="sm" fw={600}>
                {t(`checklist.${name}`)}
              </Anchor>
            ) : (
              t(`checklist.${name}`)
            )}
            {done ? (
              <VisuallyHidden> ({t('common.done')})</VisuallyHidden>
            ) : (
              <Text component="span" display="block" size="xs" c="dimmed">
                {t(`checklist.${name}Hint`)}
              </Text>
            )}
          </List.Item>
        ))}
      </List>
    </Section>
  );
}
