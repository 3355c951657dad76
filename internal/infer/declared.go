package infer

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// declaration is what a type that the user chose can hold. Its zero value stands for no such type.
type declaration struct {
	name string
	kind Kind // Text for the types whose values DuckDB alone checks

	floatBits          int
	bounds             integerBounds // set for integer types
	wholeDigits, scale int           // of a DECIMAL; scale is also the digits of a second

	dateOnly, zoned bool
}

type integerBounds struct{ below, above string }

var (
	bigint = boundsOf(64, true)

	typeSyntax = regexp.MustCompile(`^([A-Z_0-9 ]+?) ?(?:\( ?(\d+) ?(?:, ?(\d+) ?)?\))?( WITH(?:OUT)? TIME ZONE)?$`)

	declarations = map[string]declaration{
		"BOOLEAN BOOL LOGICAL":            {kind: Boolean},
		"TINYINT INT1":                    {kind: Number, bounds: boundsOf(8, true)},
		"SMALLINT INT2 INT16 SHORT":       {kind: Number, bounds: boundsOf(16, true)},
		"INTEGER INT INT4 INT32 SIGNED":   {kind: Number, bounds: boundsOf(32, true)},
		"BIGINT INT8 INT64 LONG":          {kind: Number, bounds: bigint},
		"HUGEINT INT128":                  {kind: Number, bounds: boundsOf(128, true)},
		"UTINYINT UINT8":                  {kind: Number, bounds: boundsOf(8, false)},
		"USMALLINT UINT16":                {kind: Number, bounds: boundsOf(16, false)},
		"UINTEGER UINT32":                 {kind: Number, bounds: boundsOf(32, false)},
		"UBIGINT UINT64":                  {kind: Number, bounds: boundsOf(64, false)},
		"UHUGEINT UINT128":                {kind: Number, bounds: boundsOf(128, false)},
		"BIGNUM VARINT":                   {kind: Number, wholeDigits: 1 << 20},
		"DECIMAL NUMERIC DEC":             {kind: Number, wholeDigits: 15, scale: 3},
		"FLOAT FLOAT4 REAL":               {kind: Number, floatBits: 32},
		"DOUBLE FLOAT8":                   {kind: Number, floatBits: 64},
		"DATE":                            {kind: Date, dateOnly: true},
		"TIMESTAMP DATETIME TIMESTAMP_US": {kind: Date, scale: 6},
		"TIMESTAMP_S":                     {kind: Date},
		"TIMESTAMP_MS":                    {kind: Date, scale: 3},
		"TIMESTAMP_NS":                    {kind: Date, scale: 9},
		"TIMESTAMPTZ":                     {kind: Date, scale: 6, zoned: true},
		"TIME":                            {kind: Time, scale: 6},
		"TIME_NS":                         {kind: Time, scale: 9},
	}

	strictBooleans = []string{"true", "false"}
	looseBooleans  = []string{"true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"}
)

func boundsOf(bits uint, signed bool) integerBounds {
	one, below := big.NewInt(1), "0"
	if signed {
		bits--
		below = new(big.Int).Lsh(one, bits).String()
	}
	above := new(big.Int).Lsh(one, bits)
	return integerBounds{below: below, above: above.Sub(above, one).String()}
}

func declare(typeText string) declaration {
	if typeText == "" {
		return declaration{}
	}
	parts := typeSyntax.FindStringSubmatch(strings.Join(strings.Fields(strings.ToUpper(typeText)), " "))
	if parts == nil {
		return declaration{name: typeText}
	}
	base := strings.TrimSuffix(parts[1], " PRECISION")
	if parts[4] == " WITH TIME ZONE" {
		base += "TZ"
	}
	var d declaration
	for aliases, known := range declarations {
		if slices.Contains(strings.Fields(aliases), base) {
			d = known
		}
	}
	d.name = typeText
	if precision, err := strconv.Atoi(parts[2]); err == nil {
		switch {
		case d.kind != Number:
			d.scale = precision
		case d.floatBits == 0:
			d.scale, _ = strconv.Atoi(cmp.Or(parts[3], "0"))
			d.wholeDigits = precision - d.scale
		case precision > 24:
			d.floatBits = 64
		}
	}
	return d
}

func (d *declaration) booleans() []string {
	if d.kind == Boolean {
		return looseBooleans
	}
	return strictBooleans
}

// holds reports that the type takes any short number with up to so many digits on each side of the mark.
func (d *declaration) holds(wholeDigits, scale int) bool {
	return d.name == "" || d.floatBits == 64 || scale == 0 && len(d.bounds.below) > wholeDigits
}

func (d *declaration) holdsNumber(n *number) bool {
	if d.floatBits != 0 {
		return n.survives(d.floatBits)
	}
	digits, whole := n.significant()
	if len(digits)-whole > d.scale {
		return false
	}
	if d.bounds.above != "" {
		return n.within(d.bounds)
	}
	return whole <= d.wholeDigits
}

func (d *declaration) holdsMoment(m moment) bool {
	// A count of nanoseconds spans fewer years than the other types do.
	if d.kind == Date && d.scale > microsecondDigits && (m.year < 1678 || m.year > 2261) {
		return false
	}
	return m.precision <= d.scale && (!m.zoned || d.zoned) && (!m.pastMidnight() || !d.dateOnly)
}
