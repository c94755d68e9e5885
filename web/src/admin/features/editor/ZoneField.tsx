import { Autocomplete } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { inZone, type EditorForm } from './values';
import { namesZone, zonesLike } from '../../format/zones';

/** The campaign's time zone. Text that names none stays in the field as an error, so that no other zone is saved unnoticed. */
export function ZoneField({ form }: { form: EditorForm }) {
  const { t } = useTranslation();
  const { zoneText, timeZone } = form.values;
  const offered = zonesLike(zoneText);

  function type(text: string) {
    const zone = zonesLike(text).find((one) => namesZone(text, one));
    form.setValues({ ...(zone && zone !== timeZone && inZone(form.values, zone)), zoneText: text });
    form.clearFieldError('timeZone');
  }
  function finish() {
    if (namesZone(zoneText, timeZone)) form.setFieldValue('zoneText', timeZone);
    else if (offered[0] && offered.length === 1) type(offered[0]);
    else form.setFieldError('timeZone', t('editor.unknownZone'));
  }

  return (
    <Autocomplete
      label={t('editor.timeZone')}
      description={t('editor.timeZoneHint')}
      selectFirstOptionOnChange
      data={offered}
      filter={({ options, limit }) => options.slice(0, limit)}
      limit={50}
      value={zoneText}
      error={form.errors.timeZone}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onChange={type}
      onBlur={finish}
    />
  );
}
