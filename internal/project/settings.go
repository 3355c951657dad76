package project

import (
	"net/url"
	"strings"
	"time"
	_ "time/tzdata" // so that the machine's own zone files never matter

	"github.com/dustin/go-humanize"

	"penstock/internal/diag"
	"penstock/internal/value"
	"penstock/internal/yamldoc"
)

const defaultCacheSize = 10e9

// Settings is penstock.yaml.
type Settings struct {
	Name      string
	Zone      *time.Location
	Variables []Declaration
	// Environments has at least one entry, and the first is the default.
	Environments []Environment
	// State is the state folder, if it has been moved.
	State string
	// MemoryLimit is 0 when the engine chooses. Both are in bytes.
	MemoryLimit, CacheSize uint64
	// Sample is that of each source that states none.
	Sample Sample
	// EndpointTimeout and Origins are for the routes under /v1/.
	EndpointTimeout time.Duration
	Origins         []string
}

// Environment overrides variables.
type Environment struct {
	Name      string
	Live      bool
	Variables map[string]value.Value
}

func readSettings(root yamldoc.Value) (Settings, diag.List) {
	r := &yamldoc.Reader{}
	fields := SettingsShape.Split(r, root)
	limits := SettingsShape.Field("settings").Split(r, fields["settings"])
	s := Settings{
		Name:        r.Text(fields["name"]).Value,
		Zone:        readZone(r, fields["timezone"]),
		State:       r.Text(fields["state"]).Value,
		MemoryLimit: readSize(r, limits["memory_limit"], 0),
		CacheSize:   readSize(r, limits["cache_size"], defaultCacheSize),
		Sample:      readSample(r, limits["sample"], Sample{}),

		EndpointTimeout: readDuration(r, limits["endpoint_timeout"], 30*time.Second),
		Origins:         readOrigins(r, limits["cors_origins"]),
	}
	s.Sample.Automatic = true
	for _, entry := range r.Entries(fields["variables"]) {
		checkName(r, entry.Key, "a variable")
		s.Variables = appendDeclaration(r, s.Variables, entry.Key, variableShape, variableShape.Split(r, entry), s.Zone)
	}
	for _, entry := range r.Entries(fields["environments"]) {
		s.Environments = append(s.Environments, s.readEnvironment(r, entry))
	}
	if len(s.Environments) == 0 {
		s.Environments = []Environment{{Name: "dev"}}
	}
	return s, r.Problems
}

func (s Settings) readEnvironment(r *yamldoc.Reader, entry yamldoc.Value) Environment {
	if _, problem := s.Environment(entry.Key.Value); problem == nil {
		r.Errorf(entry.Key, "the environment %q is defined twice", entry.Key.Value)
	}
	fields := SettingsShape.Field("environments").Of.Split(r, entry)
	env := Environment{Name: entry.Key.Value, Live: r.Bool(fields["live"]), Variables: map[string]value.Value{}}
	for _, override := range r.Entries(fields["variables"]) {
		variable, ok := Find(s.Variables, override.Key.Value)
		if !ok {
			r.Errorf(override.Key, "no variable is named %q", override.Key.Value).Suggest(override.Key.Value, Names(s.Variables))
			continue
		}
		env.Variables[variable.Name.Value] = variable.read(r, override, s.Zone)
	}
	return env
}

// Environment finds an environment by name, or the default for "".
func (s Settings) Environment(name string) (Environment, *diag.Diagnostic) {
	var names []string
	for _, env := range s.Environments {
		if name == "" || strings.EqualFold(env.Name, name) {
			return env, nil
		}
		names = append(names, env.Name)
	}
	return Environment{}, diag.Usagef("no environment is named %q", name).Suggest(name, names)
}

func readZone(r *yamldoc.Reader, v yamldoc.Value) *time.Location {
	name := r.Text(v)
	zone, err := time.LoadLocation(name.Value)
	if err != nil || zone == time.Local {
		r.Errorf(name, "unknown time zone %q", name.Value).Hintf("use a name such as UTC or Europe/Oslo")
		return time.UTC
	}
	return zone
}

func readSize(r *yamldoc.Reader, v yamldoc.Value, fallback uint64) uint64 {
	if !v.Given() {
		return fallback
	}
	size, err := humanize.ParseBytes(r.Text(v).Value)
	if err != nil || v.IsInt() || size == 0 || size > 1<<62 {
		r.Errorf(v.Place(), "%q must be a size with a unit, such as 4GB or 512MiB", v.Key.Value)
	}
	return size
}

func readDuration(r *yamldoc.Reader, v yamldoc.Value, fallback time.Duration) time.Duration {
	if !v.Given() {
		return fallback
	}
	duration, err := value.ParseDuration(r.Text(v).Value)
	if err != nil {
		r.Errorf(v.Place(), "wrong value for %q: %v", v.Key.Value, err)
	}
	return duration
}

// readOrigins spells each as a browser sends it.
func readOrigins(r *yamldoc.Reader, v yamldoc.Value) (origins []string) {
	for _, written := range r.Texts(v) {
		origin := strings.TrimSuffix(strings.ToLower(written.Value), "/")
		parsed, err := url.Parse(origin)
		if origin != "*" && origin != "" && (err != nil || parsed.Host == "" || strings.Contains(origin, "*") || origin != parsed.Scheme+"://"+parsed.Host) {
			r.Errorf(written, "%q is not an origin", written.Value).Hintf("write a scheme and a host with no path, such as https://app.example.com")
		} else if err == nil {
			origin = strings.TrimSuffix(origin, map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme])
		}
		origins = append(origins, origin)
	}
	return origins
}
