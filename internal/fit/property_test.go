package fit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"penstock/internal/tabular"
)

// storedOf posts each value as a row, and gives what DuckDB reads by the value's position. One that was turned away has no entry.
func storedOf(t *testing.T, typeName, projection string, values []string) map[int]string {
	columns := columnsOf("i", "INTEGER", "v", typeName)
	var text strings.Builder
	for i, value := range values {
		fmt.Fprintf(&text, `{"i":%d,"v":%s}`+"\n", i, value)
	}
	stored := map[int]string{}
	for _, row := range mustCheck(t, newTable(t, columns), text.String()).stored(t, columns, "i, "+projection) {
		i, _ := strconv.Atoi(row[0])
		stored[i] = row[1]
	}
	if len(stored) < len(values)/50 {
		t.Fatalf("%s took only %d values", typeName, len(stored))
	}
	return stored
}

func randomNumbers(random *rand.Rand) (numbers []string) {
	digits := func(most int) string {
		text := make([]byte, 1+random.IntN(1+random.IntN(most)))
		for i := range text {
			text[i] = "00123456789999"[random.IntN(14)]
		}
		return string(text)
	}
	for range 600 {
		whole, _ := new(big.Int).SetString(digits(40), 10)
		if random.IntN(4) == 0 {
			whole.Lsh(big.NewInt(1), uint(8<<random.IntN(5)-random.IntN(2))).Add(whole, big.NewInt(random.Int64N(3)-1))
		}
		text := []string{"", "-"}[random.IntN(2)] + whole.String() + []string{"", "", ".0", "." + digits(20)}[random.IntN(4)] +
			[]string{"", "", "", "e" + digits(2), "E-" + digits(2)}[random.IntN(5)]
		numbers = append(numbers, text, strconv.Quote(text))
	}
	return numbers
}

func rational(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(strings.Trim(text, `"`))
	return r
}

func TestAnExactTypeTakesJustTheNumbersThatItHolds(t *testing.T) {
	numbers := randomNumbers(rand.New(rand.NewPCG(1, 1)))
	for _, typeName := range strings.Fields(`TINYINT SMALLINT INTEGER BIGINT HUGEINT UTINYINT USMALLINT UINTEGER UBIGINT UHUGEINT
		DECIMAL(4,1) DECIMAL(9,0) DECIMAL(18,3) DECIMAL(19,0) DECIMAL(38,0) DECIMAL(38,20) DECIMAL(38,37)`) {
		// DuckDB's own cast of the plain digits says whether the type holds a number.
		plain := make([]string, len(numbers))
		for i, number := range numbers {
			scale, _ := rational(number).FloatPrec()
			plain[i] = "'" + rational(number).FloatString(scale) + "'"
		}
		casts := query(t, fmt.Sprintf("SELECT try_cast(unnest([%s]) AS %s)", strings.Join(plain, ","), typeName))
		stored := storedOf(t, typeName, "v", numbers)
		for i, number := range numbers {
			holds := casts[i][0] != "NULL" && rational(casts[i][0]).Cmp(rational(number)) == 0
			if got, accepted := stored[i]; accepted != holds || accepted && got != casts[i][0] {
				t.Fatalf("%s into %s: stored %q, and DuckDB casts it to %s", number, typeName, got, casts[i][0])
			}
		}
	}
}

func TestAFloatIsStoredToTheBit(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for typeName, bits := range map[string]int{"FLOAT": 32, "DOUBLE": 64} {
		numbers := append(randomNumbers(random), "-0", "-0.0")
		printed := len(numbers)
		for range 3000 {
			value := math.Float64frombits(random.Uint64())
			if bits == 32 {
				value = float64(math.Float32frombits(random.Uint32()))
			}
			if !math.IsNaN(value) && !math.IsInf(value, 0) {
				numbers = append(numbers, strconv.FormatFloat(value, 'g', -1, bits), strconv.FormatFloat(value, 'g', 17, 64))
			}
		}
		stored := storedOf(t, typeName, "printf('%.17e', v::DOUBLE)", numbers)
		for i, number := range numbers {
			want, _ := strconv.ParseFloat(strings.Trim(number, `"`), bits)
			got, _ := strconv.ParseFloat(stored[i], 64)
			if _, accepted := stored[i]; accepted && math.Float64bits(got) != math.Float64bits(want) || !accepted && i >= printed {
				t.Fatalf("%s into %s: stored %q", number, typeName, stored[i])
			}
		}
	}
}

func TestAnInstantIsStoredToTheMicrosecondInAnyZone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	zone := newTable(t, nil).zone
	var instants []time.Time
	var zoned, local []string
	for range 3000 {
		year := []int{2 + random.IntN(9996), 1900 + random.IntN(200)}[random.IntN(2)]
		instant := time.Date(year, 1, 1, 0, 0, random.IntN(365*86400), random.IntN(1e6)*1000, time.UTC)
		written := instant.In(time.FixedZone("", (random.IntN(105)-48)*900)).Format([]string{time.RFC3339Nano,
			"2006-01-02 15:04:05.000000-0700", "02 Jan 2006 3:04:05.999999 PM -07:00"}[random.IntN(3)])
		instants, zoned = append(instants, instant), append(zoned, strconv.Quote(written))
		local = append(local, instant.In(zone).Format(`"2006-01-02T15:04:05.999999"`))
	}
	withZone, without := storedOf(t, "TIMESTAMP WITH TIME ZONE", "epoch_us(v)", zoned), storedOf(t, "TIMESTAMP", "epoch_us(v)", zoned)
	fromLocal := storedOf(t, "TIMESTAMP WITH TIME ZONE", "epoch_us(v)", local)
	for i, instant := range instants {
		_, offset := instant.In(zone).Zone()
		want := fmt.Sprint(instant.UnixMicro())
		if got, unique := fromLocal[i]; withZone[i] != want || without[i] != fmt.Sprint(instant.UnixMicro()+int64(offset)*1e6) || unique && got != want {
			t.Fatalf("%s: stored %s, %s and %s, want %s", zoned[i], withZone[i], without[i], got, want)
		}
	}
}

// DuckDB has the limits of each type in a table, and here writes them as JSON.
func TestWhatDuckDBWritesComesBackEqual(t *testing.T) {
	tested := 0
	for _, column := range query(t, "SELECT column_name, column_type FROM (DESCRIBE FROM test_all_types())") {
		if Supports(column[1]) != nil || strings.Contains(column[1], "enum_69999") {
			continue
		}
		for _, row := range query(t, fmt.Sprintf(`SELECT to_json({v: "%s"}), "%[1]s" FROM test_all_types()`, column[0])) {
			columns := columnsOf("v", column[1])
			switch g := mustCheck(t, newTable(t, columns), row[0]); {
			case g.count == 1 && g.stored(t, columns, "v")[0][0] == row[1]:
				tested++
			case g.count == 1, !strings.Contains(column[1], "TIME") && column[1] != "DATE": // whose limits lie beyond the years 1 to 9999
				t.Errorf("%s: %s gave %s %v", column[1], row[0], g.rows, g.rejected)
			}
		}
	}
	if tested < 100 {
		t.Errorf("only %d values were compared", tested)
	}
}

var everyKind = columnsOf("b", "BOOLEAN", "i", "SMALLINT", "h", "HUGEINT", "f", "FLOAT", "d", "DOUBLE", "n", "DECIMAL(20,3)", "v", "VARCHAR",
	"a", "DATE", "c", "TIME", "t", "TIMESTAMP_NS", "z", "TIMESTAMP WITH TIME ZONE", "u", "UUID", "j", "JSON", "e", "ENUM('x', '')",
	"l", "DOUBLE[2][]", "s", "STRUCT(a DATE, j JSON[])", "m", "MAP(TIMESTAMP_S, MAP(DECIMAL(3,1), VARCHAR))")

// The standard library is the judge of what is JSON, and DuckDB of what it can read.
func FuzzWhateverIsAcceptedCanBeRead(f *testing.F) {
	f.Add(`{"b":true,"i":-12,"h":"1e30","f":0.25,"d":1.5e-7,"n":12.500,"v":"a\u0000\n\ud83d\ude00","a":"2024-02-29","c":"1:05 PM"}`)
	f.Add(`[{"t":"2024-01-02T03:04:05.123456789+01:00","z":"0001-01-02 00:00:00","u":"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},{"e":""}]`)
	f.Add(`{"j":{"a":[1.0,null,1e5]},"l":[[1,null],null],"s":{"A":"Dec 1, 2024","j":[{}]},"m":{"2024-01-01":{"1.0":"x","-0":null}}}`)
	shape := newTable(f, everyKind)
	f.Fuzz(func(t *testing.T, text string) {
		g, err := checked(shape, strings.NewReader(text))
		if err != nil && !errors.As(err, new(*tabular.Error)) {
			t.Fatal(err)
		}
		if err != nil && json.Valid([]byte(text)) && !strings.Contains(err.Error(), "nested") {
			t.Fatalf("refused JSON: %v", err)
		}
		for decoder := json.NewDecoder(strings.NewReader(text)); err == nil && !strings.ContainsAny(text, "NI\ufeff"); {
			if err = decoder.Decode(new(json.RawMessage)); err != nil && !errors.Is(err, io.EOF) {
				t.Fatalf("took what is not JSON: %v", err)
			}
		}
		for _, r := range g.rejected {
			if !utf8.ValidString(r.Reason + r.Text) {
				t.Fatalf("rejected with %+v", r)
			}
		}
		if g.count == 0 {
			return
		}
		g.stored(t, everyKind, "*")
		if again := mustCheck(t, shape, string(g.rows)); again.count != g.count || bytes.Count(g.rows, []byte("\n")) != g.count {
			t.Fatalf("%s does not fit again: %v", g.rows, again.rejected)
		}
	})
}
