import { startTranslations } from '../../shared/i18n/browser';
import type { Catalogue } from '../../shared/i18n/translations';

/** The admin site's translations: the catalogues of all its folders, merged. */
export const i18n = startTranslations(
  import.meta.glob<Catalogue>(['./*.json', '../{components,features}/*/*.json'], { eager: true, import: 'default' }),
);
