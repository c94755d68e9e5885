import { ActionIcon, Group, Menu, useMantineColorScheme } from '@mantine/core';
import { Check, Languages, SunMoon, type LucideIcon } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { chooseLanguage } from '../../shared/i18n/browser';
import { languages } from '../../shared/i18n/languages';

interface ChoiceProps<Value> {
  label: string;
  icon: LucideIcon;
  options: [Value, string][];
  value: Value;
  onChange: (value: Value) => void;
}

function Choice<Value extends string>({ label, icon: Icon, options, value, onChange }: ChoiceProps<Value>) {
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size="lg" aria-label={label}>
          <Icon size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {options.map(([option, name]) => (
          <Menu.Item
            key={option}
            aria-current={option === value}
            rightSection={option === value && <Check size={14} />}
            onClick={() => onChange(option)}
          >
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

/** The menus for language and for light or dark. */
export function Preferences() {
  const { t, i18n } = useTranslation();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const schemes = ['auto', 'light', 'dark'] as const;
  return (
    <Group gap={2} wrap="nowrap">
      <Choice
        label={t('nav.language')}
        icon={Languages}
        options={languages.map(({ tag, name }) => [tag, name])}
        value={i18n.language}
        onChange={chooseLanguage}
      />
      <Choice
        label={t('nav.appearance')}
        icon={SunMoon}
        options={schemes.map((scheme) => [scheme, t(`appearance.${scheme}`)])}
        value={colorScheme}
        onChange={setColorScheme}
      />
    </Group>
  );
}
