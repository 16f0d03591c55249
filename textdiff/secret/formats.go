package secret

import (
	"encoding/base64"
	"strings"
	"sync"

	"review/textdiff"
)

// format is a credential that its issuer marks with a prefix.
type format struct {
	kind     string
	prefixes string  // separated by spaces
	body     charset // what follows the prefix
	min, max int     // the body's length; a max of 0 sets no limit
}

// formats lists a longer prefix before a shorter one that it starts with.
var formats = [...]format{
	{"AWS access key", "AKIA ASIA ABIA ACCA", upper | digit, 16, 16},
	{"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", alphanumeric, 30, 0},
	{"GitHub token", "github_pat_", alphanumeric | underscore, 40, 0},
	{"GitLab token", "glpat- glptt- gldt- glrt- glcbt- gloas-", urlSafe | dot, 20, 0},
	{"Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", urlSafe, 20, 0},
	{"Slack webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/", base64Chars, 40, 0},
	{"Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", urlSafe | plusOrSlash, 60, 0},
	{"Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_ whsec_", alphanumeric, 20, 0},
	{"Anthropic key", "sk-ant-", urlSafe, 32, 0},
	{"OpenAI key", "sk-proj- sk-svcacct- sk-admin-", urlSafe, 32, 0},
	{"OpenRouter key", "sk-or-v1-", alphanumeric, 32, 0},
	{"API key", "sk-", alphanumeric, 32, 0},
	{"Groq key", "gsk_", alphanumeric, 48, 0},
	{"xAI key", "xai-", alphanumeric, 60, 0},
	{"Perplexity key", "pplx-", alphanumeric, 40, 0},
	{"Hugging Face token", "hf_", alphanumeric, 34, 40},
	{"Replicate token", "r8_", alphanumeric, 37, 40},
	{GoogleKey, "AIza", urlSafe, 35, 35},
	{"Google OAuth secret", "GOCSPX-", urlSafe, 24, 0},
	{"Google OAuth token", "ya29.", urlSafe | dot, 40, 0},
	{"npm token", "npm_", alphanumeric, 36, 36},
	{"PyPI token", "pypi-AgE", urlSafe, 50, 0},
	{"RubyGems key", "rubygems_", lower | digit, 48, 48},
	{"Docker token", "dckr_pat_ dckr_oat_", urlSafe, 24, 0},
	{"SendGrid key", "SG.", urlSafe | dot, 60, 70},
	{"Brevo key", "xkeysib-", urlSafe, 64, 0},
	{"Twilio key", "SK", lower | digit, 32, 32},
	{"Shopify token", "shpat_ shpca_ shppa_ shpss_", alphanumeric, 32, 32},
	{"Square token", "sq0atp- sq0csp-", urlSafe, 22, 0},
	{"DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", lower | digit, 64, 64},
	{"Databricks token", "dapi", lower | digit, 32, 32},
	{"Doppler token", "dp.pt. dp.st.", urlSafe | dot, 40, 0},
	{"Vault token", "hvs. hvb.", urlSafe, 24, 0},
	{"Grafana token", "glsa_ glc_", tokenChars, 32, 0},
	{"Sentry token", "sntrys_ sntryu_", tokenChars, 60, 0},
	{"New Relic key", "NRAK-", upper | digit, 27, 27},
	{"Linear key", "lin_api_", alphanumeric, 40, 40},
	{"Notion token", "ntn_", alphanumeric, 40, 0},
	{"Postman key", "PMAK-", urlSafe, 50, 0},
	{"Pulumi token", "pul-", lower | digit, 40, 40},
	{"PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", urlSafe | dot, 32, 0},
	{"Supabase key", "sbp_ sb_secret_", urlSafe, 30, 0},
	{"Tailscale key", "tskey-", urlSafe, 30, 0},
	{"Atlassian token", "ATATT3", urlSafe | equals, 100, 0},
	{"age key", "AGE-SECRET-KEY-1", upper | digit, 58, 58},
	{webToken, "eyJ", urlSafe | dot, 40, 0},
}

// GoogleKey is the Kind of a Google API key.
const GoogleKey = "Google API key"

const (
	webToken          = "JSON web token"
	shortestSignature = 43 // 256 bits, in base64
)

type prefixed struct {
	prefix string
	*format
}

// byInitial leaves a word only the few prefixes that share its first byte.
var byInitial = sync.OnceValue(func() *[256][]prefixed {
	var table [256][]prefixed
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			table[prefix[0]] = append(table[prefix[0]], prefixed{prefix, &formats[i]})
		}
	}
	return &table
})

// knownFormats tries the formats at the start of every word.
func (s *scanner) knownFormats() {
	table, text := byInitial(), s.text
	for i := 0; i < len(text); i++ {
		if !alphanumeric.has(text[i]) {
			continue
		}
		i = afterEscape(text, i)
		if i+1 >= len(text) {
			return
		}
		for _, p := range table[text[i]] {
			if text[i+1] == p.prefix[1] && strings.HasPrefix(text[i:], p.prefix) {
				if end, ok := s.prefixedAt(i, p); ok {
					i = end
					break
				}
			}
		}
		i = alphanumeric.skip(text, i)
	}
}

// maxToken bounds the reading of one value, so that a line of nothing but
// near misses still takes linear time.
const maxToken = 8192

func (s *scanner) prefixedAt(start int, p prefixed) (end int, ok bool) {
	from, limit := start+len(p.prefix), maxToken
	if p.max > 0 {
		limit = p.max + 2
	}
	end = p.body.skip(s.text[:min(len(s.text), from+limit)], from)
	body := strings.TrimRight(s.text[from:end], ".")
	end = from + len(body)
	runsOn := end < len(s.text) && alphanumeric.has(s.text[end])
	if len(body) < p.min || p.max > 0 && (len(body) > p.max || runsOn) {
		return 0, false
	}
	convincing := !isPlaceholder(body) && varied(body) && (looksRandom(body) || IsTyped(body) || p.max > 0 && classesIn(body)&upper != 0)
	if p.kind == webToken {
		// Without its signature it is only encoded JSON, such as a source map.
		parts := strings.Split(body, ".")
		if len(parts) < 3 {
			return end, true
		}
		// Tutorials show one token, and Supabase publishes others.
		claims, _ := base64.RawURLEncoding.DecodeString(parts[1]) // as far as they can be read
		convincing = convincing && len(parts[2]) >= shortestSignature && !textdiff.HoldsAny(string(claims), `"sub":"1234567890"`, `"role":"anon"`, `"supabase-demo"`)
	}
	s.add(suspect{p.kind, start, end, convincing, IsTyped(body)})
	return end, true
}

// varied reports whether a value has more distinct bytes than a repeated
// pattern does. Sixteen random letters have about 13.
func varied(value string) bool {
	var seen [256]bool
	distinct := 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
	}
	return distinct >= 8
}
