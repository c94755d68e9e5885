package messages

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"
)

// English is the language of a caller who asks for none that the server speaks, and of a missing translation.
const English = "en"

// builtIn cannot fail once the package's tests have passed, since its files are part of the binary.
var builtIn = sync.OnceValue(func() *Catalogue {
	catalogue, err := Load(files)
	if err != nil {
		panic(err)
	}
	return catalogue
})

// Languages lists the languages that the server speaks, such as "en".
func Languages() []string { return slices.Sorted(maps.Keys(builtIn().localizers)) }

// Language gives the one of Languages that an Accept-Language header prefers.
func Language(acceptLanguage string) string { return builtIn().Pick(acceptLanguage) }

// Catalogue has the messages of every language.
type Catalogue struct {
	localizers map[string]*i18n.Localizer
}

// Load reads catalogues/*.json. The files' names say which languages there are.
func Load(folder fs.FS) (*Catalogue, error) {
	paths, err := fs.Glob(folder, "catalogues/*.json")
	if err != nil {
		return nil, err
	}
	bundle := i18n.NewBundle(language.English)
	for _, path := range paths {
		if _, err := bundle.LoadMessageFileFS(folder, path); err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
	}
	catalogue := &Catalogue{localizers: map[string]*i18n.Localizer{}}
	for _, tag := range bundle.LanguageTags() {
		catalogue.localizers[tag.String()] = i18n.NewLocalizer(bundle, tag.String())
	}
	return catalogue, nil
}

// Pick gives the first language of an Accept-Language header that the catalogue has. Regions and scripts do not
// count, so a reader of zh-TW gets Simplified Chinese and not English.
func (c *Catalogue) Pick(acceptLanguage string) string {
	const maxHeaderBytes = 256
	if c.localizers[acceptLanguage] != nil {
		return acceptLanguage
	}
	if acceptLanguage == "" || len(acceptLanguage) > maxHeaderBytes {
		return English
	}
	tags, _, _ := language.ParseAcceptLanguage(acceptLanguage)
	for _, tag := range tags {
		if base, _, _ := tag.Raw(); c.localizers[base.String()] != nil {
			return base.String()
		}
	}
	return English
}

// Say gives a message in a language that Pick has chosen.
func (c *Catalogue) Say(text Text, lang string) string {
	// go-i18n reports a missing translation as an error, and gives the English beside it.
	said, _ := c.localizers[lang].Localize(&i18n.LocalizeConfig{
		MessageID:      text.ID,
		TemplateData:   text.placeholders(func(inner Text) string { return c.Say(inner, lang) }),
		TemplateParser: parser,
	})
	return cmp.Or(said, text.ID)
}

// parser adds {{quote .Text}}, which shows a user's text with its invisible characters escaped.
var parser = cachedParser{&template.TextParser{Funcs: map[string]any{
	"quote": func(text any) string { return fmt.Sprintf("%q", text) },
}}}

// cachedParser lets go-i18n keep parsed messages. It would not when there are functions, in case they change.
type cachedParser struct{ *template.TextParser }

func (cachedParser) Cacheable() bool { return true }
