import { Autocomplete, Button, Group, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Link, useNavigate, useParams } from 'react-router';
import { useUnsavedWork } from '../../api/unsavedWork';
import { useAction } from '../../api/useAction';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { confirm } from '../../components/confirm';
import { LeaveGuard, SAVED } from '../../components/LeaveGuard';
import { NotFound } from '../../components/NotFound';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { Warnings } from '../../components/Warnings';
import { namesZone, zonesLike } from '../../format/zones';
import {
  CreateSeriesDocument,
  SeriesFormDocument,
  UpdateSeriesDocument,
  type SeriesSettingsFragment,
} from './operations.generated';
import { ScheduleFields, type Template } from './ScheduleFields';
import { inputOf, slugOf, valuesOf, type Values } from './values';

/** A template that is made in another tab shows when this one comes back into view, or after this long. */
const REFRESH_MS = 30_000;

function SeriesForm({ stored, drafts }: { stored?: SeriesSettingsFragment; drafts: readonly Template[] }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  // The version that was opened is the one to save against.
  const [series] = useState(stored);
  const [create, creating] = useAction(CreateSeriesDocument);
  const [update, updating] = useAction(UpdateSeriesDocument);
  const element = useRef<HTMLFormElement>(null);

  const required = isNotEmpty(t('common.required'));
  const forSchedule = (value: unknown, { scheduled }: Values) => (scheduled ? required(value) : null);
  const wholeNumber = (text: string) => (/^\d{0,9}$/.test(text.trim()) ? null : t('common.wholeNumber'));
  const zoneNamed = (text: string) => (text === series?.timeZone ? text : zonesLike(text).find((zone) => namesZone(text, zone)));
  // A browser reports half of a date as none, which would mean a schedule without an end.
  const wholeDate = (name: string) => () =>
    element.current?.querySelector<HTMLInputElement>(`[name=${name}]`)?.validity.valid === false ? t('series.badDate') : null;
  const form = useForm<Values>({
    initialValues: valuesOf(series),
    validate: {
      name: required,
      slug: required,
      timeZone: (text) => (zoneNamed(text) ? null : t('series.unknownZone')),
      perBuyerLimit: wholeNumber,
      perBuyerDailyLimit: wholeNumber,
      templateCampaignId: forSchedule,
      days: forSchedule,
      time: forSchedule,
      from: wholeDate('from'),
      until: wholeDate('until'),
    },
  });
  useUnsavedWork(form.isDirty());
  const { values } = form;

  function rename(name: string) {
    if (!series && values.slug === slugOf(values.name)) form.setFieldValue('slug', slugOf(name));
    form.setFieldValue('name', name);
  }

  async function save() {
    const input = inputOf({ ...values, timeZone: zoneNamed(values.timeZone) ?? values.timeZone }, series);
    if (series?.schedule && !values.scheduled) {
      const title = t('series.stopTitle', { name: series.name });
      if (!(await confirm({ title, message: t('series.stopHint'), action: t('series.stop'), danger: true }))) return;
    }
    const options = { form, success: t('series.saved'), refetch: false };
    const saved = series
      ? await update({ id: series.id, changes: input, ifVersion: series.version }, options)
      : await create({ input }, options);
    if (saved?.series) await navigate(`/series/${saved.series.id}`, { replace: true, state: SAVED });
    else showFirstError();
  }

  function showFirstError() {
    requestAnimationFrame(() =>
      element.current?.querySelector('.mantine-InputWrapper-error')?.scrollIntoView({ block: 'center' }),
    );
  }

  const template = series?.schedule?.template;
  const templates = template && !drafts.some(({ id }) => id === template.id) ? [template, ...drafts] : drafts;
  const back = series ? { to: `/series/${series.id}`, label: series.name } : { to: '/series', label: t('nav.series') };
  return (
    <Page title={series ? t('series.edit') : t('series.new')} back={back} width={760}>
      <form ref={element} onSubmit={form.onSubmit(save, showFirstError)} noValidate>
        <Stack>
          <Section title={t('series.details')}>
            <Stack gap="sm">
              <TextInput
                label={t('common.name')}
                {...form.getInputProps('name')}
                onChange={({ currentTarget }) => rename(currentTarget.value)}
              />
              <TextInput
                label={t('series.address')}
                description={t('series.addressHint', { start: `${location.host}/s/` })}
                autoCapitalize="none"
                {...form.getInputProps('slug')}
              />
              <Warnings items={[series !== undefined && values.slug !== series.slug && t('series.addressChanges')]} />
              <Autocomplete
                label={t('series.timeZone')}
                data={zonesLike(values.timeZone)}
                filter={({ options }) => options.slice(0, 50)}
                {...form.getInputProps('timeZone')}
              />
            </Stack>
          </Section>
          <Section title={t('series.limits')} description={t('series.limitsHint')}>
            <SimpleGrid cols={2} spacing="sm">
              <TextInput label={t('series.inAll')} inputMode="numeric" {...form.getInputProps('perBuyerLimit')} />
              <TextInput label={t('series.eachDay')} inputMode="numeric" {...form.getInputProps('perBuyerDailyLimit')} />
            </SimpleGrid>
          </Section>
          <Section title={t('series.schedule')}>
            <Stack>
              <Switch label={t('series.scheduled')} {...form.getInputProps('scheduled', { type: 'checkbox' })} />
              {values.scheduled && <ScheduleFields form={form} templates={templates} />}
            </Stack>
          </Section>
          <Warnings items={[values.scheduled && !series?.schedule && t('series.publishesAtOnce')]} />
          <Group justify="flex-end" gap="xs">
            <Button component={Link} to={back.to} variant="default">
              {t('common.cancel')}
            </Button>
            <Button type="submit" loading={creating || updating}>
              {t('common.save')}
            </Button>
          </Group>
        </Stack>
      </form>
      <LeaveGuard unsaved={form.isDirty()} />
    </Page>
  );
}

/** The one form for a series: its address, its limits and its schedule. */
export default function SeriesFormPage() {
  const { id } = useParams();
  const query = useQuery({ query: SeriesFormDocument, variables: { id: id ?? '0', exists: id !== undefined } });
  usePolling(query, REFRESH_MS);
  return (
    <QueryView query={query}>
      {({ series, campaigns }) => (series === null ? <NotFound /> : <SeriesForm stored={series} drafts={campaigns.nodes} />)}
    </QueryView>
  );
}
