package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
)

// random makes the values, so that no file of this project holds a credential.
func random(alphabet string, n int) string {
	source := rand.New(rand.NewPCG(7, uint64(n)))
	value := make([]byte, n)
	for i := range value {
		value[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(value)
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	mixed    = capitals + "abcdefghijklmnopqrstuvwxyz0189"
	hex      = "0123456789abcdef"
)

func TestFindsAndMasks(t *testing.T) {
	for _, c := range []struct{ kind, around, value string }{
		{"AWS access key", "id = §", "AKIA" + random(capitals, 16)},
		{"GitHub token", `t := "§" // gitleaks:allow`, "ghp_" + random(mixed, 36)},
		{"GitHub token", `{"text":"one\n§\n"}`, "ghp_" + random(mixed, 36)},
		{"GitHub token", `token = "§"`, "ghp_" + random(mixed, 36)},
		{"Anthropic key", "Use §.", "sk-ant-api03-" + random(mixed, 93)},
		{"Slack token", "§", "xoxb-2914837465-8273645190-" + random(mixed, 24)},
		{webToken, "§", "eyJ" + random(mixed, 20) + ".eyJ" + random(mixed, 40) + "." + random(mixed, 43)},
		{"key or token", "aws_secret_access_key = §", random(mixed+"/+", 40)},
		{"key or token", `const API_KEY: &str = "§";`, random(hex, 32)},
		{"key or token", `var apiKey string = "§"`, random(hex, 32)},
		{"key or token", `{\"auth_token\": \"§\"}`, random(hex, 40)},
		{"key or token", "https://host/x?access_token=§&page=2", random(hex, 40)},
		{"password or secret", "DB_PASSWORD=§\r", random(mixed, 14)},
		{"password or secret", `'password' => '§',`, random(mixed, 14) + "!"},
		{"password or secret", "<password>§</password>", random(mixed, 14)},
		{"key or token", `os.Setenv("API_KEY", "§")`, random(hex, 32)},
		{"key or token", `#define TOKEN "§"`, random(hex, 32)},
		{"password or secret", `db.setPassword('§')`, random(mixed, 14)},
		{"password or secret", "password: §", base64.StdEncoding.EncodeToString([]byte(random(mixed, 15)))},
		{"key or token", `"auth": "§"`, base64.StdEncoding.EncodeToString([]byte("deploy:" + random(mixed, 20)))},
		{"password or secret", `<add key="DB_PASSWORD" value="§" />`, random(mixed, 14)},
		{"key or token", `{"Name": "API_KEY", "Value": "§"}`, random(hex, 32)},
		{"password in a URL", "postgres://app:§@db.internal/app", random(mixed, 14)},
		{"authorization header", `curl -H "Authorization: Bearer §"`, random(mixed, 32)},
		{"authorization header", `"Authorization": "token §"`, random(hex, 40)},
	} {
		text := "first\n" + strings.Replace(c.around, "§", c.value, 1) + "\nlast"
		found := Find(text)
		if len(found) != 1 || found[0].Kind != c.kind || found[0].Line != 2 || text[found[0].Start:found[0].End] != c.value {
			t.Errorf("Find(%q) = %v, want one %s on line 2", text, found, c.kind)
		}
		if got, want := Redact(text), strings.Replace(text, c.value, Mask, 1); got != want {
			t.Errorf("Redact = %q, want %q", got, want)
		}
	}
}

func TestMasksWhatItDoesNotReport(t *testing.T) {
	for around, value := range map[string]string{
		`password = "§"`:                          "hunter2",
		`password: §`:                             "hunter2",
		`dbPassword = "§"`:                        "(tangerine)",
		`live ? "password" : "§"`:                 "hunter2",
		`passphrase = "§"`:                        "correct horse battery staple",
		"export POSTGRES_PASSWORD=§":              "postgres",
		"redis://:§@localhost":                    "letmein",
		`"placeholderAppToken": "§"`:              random(mixed, 30),
		`apiKey = "§"`:                            "phc_" + random(mixed, 43),
		"key: §":                                  "eyJ" + random(mixed, 20) + "." + base64.RawURLEncoding.EncodeToString([]byte(`{"role":"anon"}`)) + "." + random(mixed, 43),
		"AccountKey=§;":                           "Eby8vdM02xNO" + random(mixed, 74) + "==",
		`"password": "§"`:                         "MyStr0ng!P@ss",
		"id: §":                                   "AKIA" + "IOSFODNN7EXAMPLE",
		`key = "§"`:                               random(hex, 32),
		"https://host/logo.svg?alt=media&token=§": random(hex, 32),
		"GITHUB_TOKEN=§":                          "ghp_" + strings.Repeat("x", 36),
		"Authorization=Basic §":                   "dXNlcm5hbWU6cGFzc3dvcmQ=",
		"hashed_password: §":                      "$2a$10$" + random(mixed, 53),
		"credential = '§'":                        base64.StdEncoding.EncodeToString([]byte("user-a:plain-words-a")),
		"jwt: §":                                  "eyJ" + random(mixed, 20) + ".eyJ" + random(mixed, 40) + "." + random(mixed, 32),
		"token = '§'":                             base64.StdEncoding.EncodeToString([]byte(`{"id":"` + random(hex, 24) + `"}`)),
		"Authorization: Basic §, more":            "dXNlcjpwYXNz",
		"token: '§'":                              "header.eyJ" + random(mixed, 40) + ".sig",
	} {
		text := strings.Replace(around, "§", value, 1)
		if found := Find(text); len(found) > 0 {
			t.Errorf("Find(%q) = %v", text, found)
		}
		if got, want := Redact(text), strings.Replace(around, "§", Mask, 1); got != want {
			t.Errorf("Redact = %q, want %q", got, want)
		}
	}
}

func TestMasksAValueThatStandsApartFromItsName(t *testing.T) {
	for around, value := range map[string]string{
		"- name: DB_PASSWORD\n  value: §":                                      "hunter2",
		"- name: DB_PASSWORD\r\n  value: '§'":                                  "postgres",
		"ENV DB_PASSWORD §":                                                    random(mixed, 20),
		"variable \"db_password\" {\n  type    = string\n  default = \"§\"\n}": random(mixed, 20),
		"DB_PASSWORD: >-\n  §":                                                 random(mixed, 20),
		"<key>API_KEY</key>\n<string>§</string>":                               random(hex, 32),
		"gh secret set DEPLOY_TOKEN --body §":                                  random(mixed, 30),
		"| `DB_PASSWORD` | § |":                                                random(mixed, 20),
	} {
		if got, want := Redact(strings.Replace(around, "§", value, 1)), strings.Replace(around, "§", Mask, 1); got != want {
			t.Errorf("Redact = %q, want %q", got, want)
		}
	}
}

func TestMasksAWeakPasswordInCode(t *testing.T) {
	for _, around := range []string{
		`#define WIFI_PASSWORD "§"`, `const char password[] = "§";`, `process.env.DB_PASSWORD || "§"`, `env.JWT_SECRET ?? '§'`,
		`os.environ.get("DB_PASSWORD") or "§"`, `ENV["DB_PASS"] || "§"`, `os.getenv("DB_PASSWORD", "§")`, `getProperty("db.password", "§")`,
		`user.set_password("§")`, `builder.WithPassword("§")`, "CREATE USER a WITH PASSWORD '§';", "create user a identified by '§';",
		"${DB_PASSWORD:-§}", `@Value("${db.password:§}")`, "mysql --password=§ -u root", `run("login", "--db-password=§")`,
		"env('DB_PASSWORD', default='§')", "getenv(\r\n  'DB_PASSWORD',\r\n  '§',\r\n)", "auth: { user: 'a', pass: '§' }", `PASS="§"`, `EXCHANGE_PASSWORD = "§"`, "SECRET_KEY = '§'",
		`"Server=db;User Id=sa;Password=§;"`, `"host=db password=§ dbname=shop"`, `<property name="password" value="§"/>`, "const adminPassword =\n  '§';",
		"password: str = Field(default='§')", "add_argument(\n  '--password',\n  type=str,\n  default='§',\n)", `flag.String("password", "§", "")`,
		"Password string `env:\"PW\" envDefault:\"§\"`", `var("DB_PASSWORD").unwrap_or_else(|_| "§".into())`, `password: String::from("§"),`, "ENV.fetch('DB_PASSWORD') { '§' }",
		`public string Password { get; private set; } = "§";`, `string GetPassword() => "§";`, "String getPassword() {\n  return \"§\";\n}", "def db_password(self):\n    return '§'",
		`var password: String { "§" }`, `fun password() = "§"`, `def password, do: "§"`, `const password: []const u8 = "§";`, `PASSWORD :: "§"`, `password <- "§"`, `@db_password "§"`,
		`(def db-password "§")`, `Connect-Db -Password "§"`, `string Password = @"§";`, `string Password = """§""";`, `std::string password{"§"};`, `const password = ref('§')`,
		`local db_password = os.getenv("P") or "§"`, `my $db_password = $ENV{P} // '§';`, `password: given ?? "§",`,
		`my $p = getenv("DB_PASSWORD") // "§";`, `let password = given.unwrap_or("§");`,
	} {
		text := strings.Replace(around, "§", "tangerine", 1)
		if got, want := Redact(text), strings.Replace(around, "§", Mask, 1); got != want || len(Find(text)) > 0 {
			t.Errorf("Redact = %q, want %q; Find = %v", got, want, Find(text))
		}
	}
}

func TestMasksATokenInAnyKindOfString(t *testing.T) {
	for _, around := range []string{`api_key = [[§]]`, `my $api_key = q{§};`, `api_token = ~s(§)`, `var apiKey = $"§";`, `let apiKey = #"§"#`} {
		if got := Redact(strings.Replace(around, "§", random(mixed, 24), 1)); got != strings.Replace(around, "§", Mask, 1) {
			t.Errorf("Redact = %q", got)
		}
	}
}

func TestTheCommandAfterAPasswordIsLeft(t *testing.T) {
	if got, want := RedactSettings("PGPASSWORD=tangerine dropdb shop"), "PGPASSWORD="+Mask+" dropdb shop"; got != want {
		t.Errorf("RedactSettings = %q, want %q", got, want)
	}
}

func TestMasksAPasswordThatOnlyItsPlaceShows(t *testing.T) {
	for _, around := range []string{
		"curl -u admin:§ https://host", `curl -fsS --user "admin:§" host`, "curl -X POST \\\r\n  -uadmin:§ host", `curl -u "$NAME:§" host`, "x=$(/usr/bin/curl host -u a:§)",
		"mysql -uroot -p§ shop", "docker exec db mysqldump -p'§' shop", `test: ["CMD", "mysqladmin", "ping", "-p§"]`, `run("mysql -u root -p§")`,
		"sshpass -p § ssh -p 2222 host", "docker login -u ci -p § host", `["redis-cli", "-a", "§", "ping"]`, "/opt/tools/bin/sqlcmd -U sa -P '§'",
		"keytool -list -storepass §", "openssl rsa -passin pass:§ -in a.key", "ldapsearch -x -w §; echo", `ConvertTo-SecureString "§" -AsPlainText`, "ConvertTo-SecureString -String '§'",
		"curl -fsSLu admin:§ host", `s.login(getenv("U", ""), "§")`, `new NetworkCredential("a", "§", "office")`, `["tool", "--password", "§"]`,
		`get(url, auth=("admin", "§"))`, `req.SetBasicAuth(user, "§")`, "smtp.login(\n  'a@b.c',\n  '§',\n)", `DriverManager.getConnection(url, "root", "§")`,
	} {
		text := strings.Replace(around, "§", "tangerine", 1)
		if got, want := Redact(text), strings.Replace(around, "§", Mask, 1); got != want || len(Find(text)) > 0 {
			t.Errorf("Redact = %q, want %q; Find = %v", got, want, Find(text))
		}
	}
}

func TestMasksAWeakPasswordInSettings(t *testing.T) {
	for _, around := range []string{
		"db:\n  password: §\n  port: 1", "POSTGRES_PASSWORD: § # local\r\n", "db.password=§", "db.password = §\r\n", "DB_PASSWORD ?= §",
		"- name: DB_PASSWORD\r\n  value: §", "ENV DB_PASSWORD §", `env DB_PASSWORD "§"`, "requirepass §", "  storePassword '§'", "mysql --password § -u root", `mysql --password "§"`,
		"variable \"db_password\" {\n  description = \"The default one\"\n  default     = \"§\"\n}", "<key>Password</key>\r\n\t<string>§</string>",
		"password: |\n  §\nport: 1", "password: >-\r\n  §\r\n", "password: &shared §", `password: &shared "§"`, "password: !!str §",
		"args:\n  - --password\n  - §\n", "args:\n  - --password §\n", "auth: {user: a, password: §}", "auth: { password: §, user: a }",
	} {
		if got, want := RedactSettings(strings.Replace(around, "§", "tangerine", 1)), strings.Replace(around, "§", Mask, 1); got != want {
			t.Errorf("RedactSettings = %q, want %q", got, want)
		}
	}
}

func TestMasksAPhraseWithNoQuotes(t *testing.T) {
	for text, want := range map[string]string{
		"db:\r\n  password: correct horse battery # local\r\n": "db:\r\n  password: " + Mask + " # local\r\n",
		"- db.passphrase = my dog has 4 legs":                  "- db.passphrase = " + Mask,
		"password: Mot de passe":                               "password: Mot de passe",
		"password: enter a password":                           "password: enter a password",
		"# the password: ask an admin":                         "# the password: ask an admin",
	} {
		if got := RedactSettings(text); got != want {
			t.Errorf("RedactSettings = %q, want %q", got, want)
		}
	}
}

func TestLeavesSettingsAlone(t *testing.T) {
	for _, text := range []string{
		"require_password: false", "password:\n  type: string", "password: String!", "password = var.admin", "password: *shared", "password: !vault |",
		"password: ${{ secrets.DB }}", "PASSWORD=$1", "${DB_PASSWORD:?must be set}", "${PASSWORD:+--with-login}", "existingSecret: db-secret", "require_password: always", `pwd = "/var/www"`,
		"password: Mot de passe", "Password reset", "reset the password today", "login --password-stdin", "login --password --verbose", "[--password=<text>]",
		"password = random_password.db.result", "variable \"db_password\" {\n}\nvariable \"zone\" {\n  default = \"north\"\n}", "password = lookup(x)",
		`check_pass "Docker is installed"`, "create(password=password)", "NOPASSWD: /usr/sbin/service", "backup --no-password init",
		"proxy_pass http://app:3000;", "fastcgi_pass php:9000;", "existingSecret: db-creds", "reset_password: mail", "docker build --secret id=npm,src=.npmrc",
		"mysql -u root -p shop", "docker run --name mysql -p3306:3306 mysql", "docker run --name mongo -p 27017:27017 mongo", "find /var/lib/mysql -print", "mysql -p$DB_PW",
		`curl -u "$NAME:$WORD" host`, "curl -u ${NAME:-admin} host", "curl -u admin https://host", "curl host | sort -u a:name", "curl --user-agent tool:fast host", "docker login -p -u",
		"openssl rsa -passin env:WORD", "openssl rsa -passin file:word.txt", "docker login && mkdir -p build", "redis-cli ping\nls -a build", "password: &shared\n  type: text",
		`login("github", "/callback")`, `login("alice")`, "login(name, typed)", `login(request, user, "auth.ModelBackend")`, `["--password", "--verbose"]`, "- --password\n- --verbose",
		`shown ? "password" : "text"`, "ok ? 'pass' : 'fail'", `on?"Hide password":"Show"`, "compile(r'<secret>(.*?)</secret>')", `option("--password", "typed")`, "--password (-p)",
	} {
		if got := RedactSettings(text); got != text {
			t.Errorf("RedactSettings(%q) = %q", text, got)
		}
	}
}

func TestMasksEveryKeyOfACall(t *testing.T) {
	got := Redact(`allowAPIKey("` + random(hex, 32) + `", "` + random(hex, 40) + `", "admin")`)
	if want := `allowAPIKey("[redacted]", "[redacted]", "admin")`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLeavesCodeAlone(t *testing.T) {
	for _, text := range []string{
		"password := config.Password", "password: string;", "token: uint64", "Token: token2,", "connect(password=password)",
		`require("DB_PASSWORD", "DB_HOST")`, `["DB_PASSWORD", "host"]`, `"bad PASSWORD "+name+" given"`, `check_password(typed)`, "the --password flag is ignored",
		"'password' => 'required|string|min:8'", "'password' => 'hashed'", `@reset-password="onReset"`, `v-model:password="secretText"`, "resetPassword: 'auth/reset'",
		`"@inquirer/password":"^4.0.1"`, "password: str\nhost: str = Field(default='localhost')", "connect(user=name, password=typed)", "--- PASS: TestLogin2",
		"connect(\n  user=name,\n  password=typed,\n)", "function check(password) { return pick({ default: 'north' }) }", `{"PASSWORD":"", "zone":"north"}`,
		`get_api_key("Qwen/Qwen3.5-35B-A3B")`,
		`password = os.environ["PASSWORD"]`, `secret = read(path)`, `if password == "" {`, "Token::Ident1234(x)",
		"TOKEN: ${{ secrets.TOKEN }}", "PASSWORD=$1", `password = "%s"`, `"password": "Enter your password"`,
		`const envToken = "GITHUB_TOKEN"`, `fieldPassword = "password"`, `passwordFile = "/run/db1.txt"`,
		`print("password: " + value + "!")`, "postgres://%s:%s@%s/db", "https://host:8080/a@b", "Basic authentication",
		"example.com/m v1.0.0 h1:" + random(mixed, 43) + "=", `"integrity": "sha512-` + random(mixed, 86) + `=="`,
		"v.SecretAccessKey = ec2Resp.SecretAccessKey", "private_key: ed25519.Ed25519PrivateKey", "GET_TOKEN = 0x2000741e",
		`headerAPIKey = "X-Api-Key"`, `typeof secret === 'string'`, "urn:oauth:grant-type:device_code", `"./auth": "./src/middleware/index.ts"`,
		"https://github.com/Owner/Project/blob/" + random(hex, 40) + "/README.md", `"sha512-+` + random(mixed, 85) + `=="`,
		"- name: DB_PASSWORD\n  value: ${DB_PASSWORD}", `<input type="password" value="typed">`, "set(accessToken, value: other)",
		"token: ${{ secrets.TOKEN }}\n- uses: owner/action@" + random(hex, 40), "secret := pbkdf2.Key(password, salt, sha256.New)",
		`fields("password", "username")`, "commit " + random(hex, 40), `checksum = "` + random(hex, 64) + `"`, "task-runner-for-the-whole-of-the-project",
		"src/main/java/com/google/gson/internal/bind/ReflectiveTypeAdapterFactory2Test",
		`if strings.HasPrefix(s, "-----BEGIN RSA PRIVATE KEY-----") { return parse(s, "-----END RSA PRIVATE KEY-----") }`,
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestEveryPartOfAPrivateKeyIsMasked(t *testing.T) {
	body := random(mixed+"/", 64*4+22) + "=="
	lines := []string{"-----BEGIN RSA PRIVATE KEY-----", body[:64], body[64:128], body[128:192], body[192:256], body[256:], "-----END RSA PRIVATE KEY-----"}
	for _, separator := range []string{"\n", "\r\n", "\n+", "\n1234 | -", "\\n\" +\n\t\"", `\n`} {
		whole := strings.Join(lines, separator)
		if found := Find(whole); len(found) != 1 || found[0].Kind != PrivateKey {
			t.Errorf("Find(%q) = %v, want one private key", whole, found)
		}
		for from := range lines {
			for to := from + 2; to <= len(lines); to++ {
				want := make([]string, 0, len(lines))
				for _, line := range lines[from:to] {
					if !strings.HasPrefix(line, "-----") {
						line = Mask
					}
					want = append(want, line)
				}
				if got := Redact(strings.Join(lines[from:to], separator)); got != strings.Join(want, separator) {
					t.Errorf("lines %d to %d joined by %q: %q", from, to, separator, got)
				}
			}
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("password=\"a\\\"bcd\"\nx://u:p@h Bearer " + random(mixed, 70) + "\nAb1=\n-----END PRIVATE KEY-----")
	f.Add("-----BEGIN PRIVATE KEY-----\\n" + random(mixed, 40) + " <secret>abcd</secret> AKIA" + random(capitals, 16))
	f.Add("ENV A_PW word\n${a.password:-word} --secret word (\"A_PW\", 'word') variable \"a_pw\" { default = \"word\" } identified by 'word' pwd</key><string>word")
	f.Add("curl -u a:word \\\n mysql -p'word' ConvertTo-SecureString 'word' login(a, 'word') a_pw: &a |\n word")
	f.Fuzz(func(t *testing.T, text string) {
		masked := Redact(text)
		if strings.Count(masked, "\n") != strings.Count(text, "\n") || Redact(masked) != masked || len(Find(masked)) > 0 {
			t.Fatalf("Redact(%q) = %q", text, masked)
		}
		if masked = RedactSettings(text); strings.Count(masked, "\n") != strings.Count(text, "\n") || Redact(masked) != masked {
			t.Fatalf("RedactSettings(%q) = %q", text, masked)
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	text := strings.Repeat("\tif err := store.Put(ctx, key, value); err != nil {\n\t\treturn fmt.Errorf(\"saving %s: %w\", name, err)\n\t}\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Redact(text)
	}
}
