package fit

import (
	"strings"
	"testing"
)

// Each case is a JSON value, an arrow, and then DuckDB's text for what is stored, or ! and a part of the reason.
var valueCases = map[string]string{
	"BOOLEAN": `true → true; "FALSE" → false; 1 → true; "no" → false; 2 → !not true or false; "" → !not true or false`,
	"TINYINT": `127 → 127; -128 → -128; 128 → !out of range; "42" → 42; " 7 " → 7; 1.0 → 1; 1e2 → 100; 1200e-2 → 12; -0 → 0; "+5" → 5
		1.5 → !not a whole number; true → !not a number; "" → !not a number; "1,0" → !not a number; NaN → !not a number; [1] → !an array is not TINYINT`,
	"INTEGER":  `"1,000" → !not a number; "0x10" → !not a number; "1_0" → !not a number; 1e999 → !out of range; null → NULL`,
	"UBIGINT":  `18446744073709551615 → 18446744073709551615; 18446744073709551616 → !out of range; -1 → !out of range; -0.0 → 0`,
	"HUGEINT":  `-170141183460469231731687303715884105728 → -170141183460469231731687303715884105728; 1e38 → 100000000000000000000000000000000000000`,
	"UHUGEINT": `340282366920938463463374607431768211455 → 340282366920938463463374607431768211455`,
	"FLOAT":    `0.1 → 0.1; 0.10000000149011612 → 0.1; 16777217 → !rounded; 0.123456789 → !rounded; 1e39 → !rounded; 7.038531e-26 → 7.038531e-26`,
	"DOUBLE": `0.30000000000000004 → 0.30000000000000004; 9007199254740993 → !rounded; 1e400 → !rounded; 1e-400 → !rounded; 5e-324 → 5e-324
		NaN → nan; -Infinity → -inf; "inf" → inf; "1.50" → 1.5; 0.12345678901234567891 → !rounded`,
	"DECIMAL(5,2)":   `999.99 → 999.99; 1000 → !out of range; 1.005 → !more decimals; 1.500 → 1.50; 5e-2 → 0.05; 12 → 12.00; Infinity → !not a number`,
	"DECIMAL(2,2)":   `0 → .00; 0.99 → .99; 1 → !out of range`,
	"DECIMAL(38,18)": `12345678901234567890.123456789012345678 → 12345678901234567890.123456789012345678`,
	"VARCHAR": `"00731" → 00731; 1.50 → 1.50; 1E3 → 1E3; true → true; "\u00e9\ud83d\ude00\/" → é😀/; "null" → null
		"\ud83d" → !surrogate; "\ude00x" → !surrogate; {"a":1} → !an object is not VARCHAR` + "; \"\xff\" → !not UTF-8",
	"DATE": `"2024-02-29" → 2024-02-29; "2023-02-29" → !not a date; "2024-01-02T00:00:00.000Z" → 2024-01-02; "2024-01-02 00:00:01" → !time of day
		"Dec 25, 2024" → 2024-12-25; "25.12.2024" → 2024-12-25; "03/04/2024" → !day or the month; "1/2/24" → !two digits; 20240102 → !is a number
		"infinity" → infinity; "0000-01-01" → !not a date; "12:00" → !not a date`,
	"TIME": `"23:59:59.5" → 23:59:59.5; "1:05 PM" → 13:05:00; "12:30 AM" → 00:30:00; "24:00:00" → !not a time; "10:00:00.1234567" → !finer
		"10:00:00Z" → !not a time; "2024-01-02 10:00" → !not a time`,
	"TIME_NS": `"10:00:00.123456789" → 10:00:00.123456789`,
	"TIMESTAMP": `"2024-01-02T03:04:05" → 2024-01-02 03:04:05; "2024-01-02" → 2024-01-02 00:00:00; "2024-01-02 3:04" → 2024-01-02 03:04:00
		"2024-01-02T03:04:05Z" → 2024-01-02 04:04:05; "2024-07-02t03:04:05.010-0530" → 2024-07-02 10:34:05.01; "2024-01-02T03:04+01" → 2024-01-02 03:04:00
		"Mon, 01 Jan 2024 23:30:00 GMT" → 2024-01-02 00:30:00; "2024-01-02 03:04:05.123456000" → 2024-01-02 03:04:05.123456
		"2024-01-02 03:04:05.1234567" → !finer; 1700000000 → !seconds or milliseconds; "2024-01-02 23:59:60" → !not a date
		"9999-12-31T23:30:00Z" → !out of range; "2024-03-31 02:30:00" → 2024-03-31 02:30:00`,
	"TIMESTAMP_S":  `"2024-01-02 03:04:05.000" → 2024-01-02 03:04:05; "2024-01-02 03:04:05.5" → !finer`,
	"TIMESTAMP_MS": `"2024-01-02 03:04:05,120" → 2024-01-02 03:04:05.12; "2024-01-02 03:04:05.1201" → !finer`,
	"TIMESTAMP_NS": `"2024-01-02 03:04:05.000000001" → 2024-01-02 03:04:05.000000001; "2263-01-01" → !out of range`,
	"TIMESTAMP WITH TIME ZONE": `"2024-01-02T03:04:05Z" → 2024-01-02 04:04:05+01; "2024-07-02 03:04:05" → 2024-07-02 03:04:05+02
		"2024-03-31 02:30:00" → !skips; "2024-10-27 02:30:00" → !twice; "2024-10-27 02:30:00+01:00" → 2024-10-27 02:30:00+01`,
	"UUID": `"{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}" → a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11; "a0eebc999c0b4ef8bb6d6bb9bd380a11" → a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
		"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1" → !not a UUID; "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1g" → !not a UUID`,
	"ENUM('a, b)', 'it''s', '1')": `"a, b)" → a, b); "it's" → it's; 1 → 1; "A" → !is not in`,
	"JSON": `{ "a" : [1, null, "x"] } → {"a":[1,null,"x"]}; "x" → "x"; null → NULL; [123456789012345678901234567890] → [123456789012345678901234567890]
		[0.12345678901234567891] → !rounded inside JSON; [NaN] → !not JSON; {"\ud83d":1} → !surrogate`,
	"INTEGER[]":  `[1, null, "3"] → [1, NULL, 3]; [] → []; [1, 2.5] → !column "v[2]"; 1 → !is not INTEGER[]`,
	"INTEGER[2]": `[1, 2] → [1, 2]; [1] → !an array of 1; [] → !an array of 0`,
	`STRUCT(a INTEGER, "b ""c" DATE[])`: `{"A": 1} → {'a': 1, 'b "c': NULL}; {} → {'a': NULL, 'b "c': NULL}; {"z": 1} → !unknown field "z"
		{"a": null, "A": 2} → !column "v.a": the field is given twice; [1] → !an array is not STRUCT`,
	"MAP(INTEGER, VARCHAR)": `{"1": "x", "2.0": null} → {1=x, 2=NULL}; {"1": "x", "01": "y"} → !twice a key; {"x": "y"} → !not a number`,
	"MAP(BOOLEAN, JSON)":    `{"yes": [1]} → {true='[1]'}; {} → {}`,
	"MAP(VARCHAR, INTEGER)": `{"a": 1, "A": 2} → {a=1, A=2}; {"a": 1, "\u0061": 2} → !twice a key; {"a": 0.5} → !column "v[a]"`,
}

func TestAValueIsStoredExactlyOrTurnedAway(t *testing.T) {
	for typeName, cases := range valueCases {
		columns := columnsOf("v", typeName)
		shape := newTable(t, columns)
		for c := range strings.SplitSeq(strings.ReplaceAll(cases, "\n\t\t", "; "), "; ") {
			value, want, _ := strings.Cut(c, " → ")
			g := mustCheck(t, shape, `{"v": `+value+`}`)
			var got string
			if g.count == 1 {
				got = g.stored(t, columns, "v")[0][0]
			} else {
				got = "!" + g.rejected[0].Reason
			}
			if reason, rejected := strings.CutPrefix(want, "!"); got != want && (!rejected || g.count == 1 || !strings.Contains(got, reason)) {
				t.Errorf("%s into %s: %s, want %s", value, typeName, got, want)
			}
		}
	}
}

func TestTypesThatCannotBeCheckedAreRefused(t *testing.T) {
	for _, typeName := range []string{"BLOB", "INTERVAL", "TIME WITH TIME ZONE", "BIT", "BIGNUM", "GEOMETRY", "UNION(a INTEGER)",
		"BLOB[]", "STRUCT(a INTERVAL)", "MAP(DOUBLE, VARCHAR)", "MAP(INTEGER[], VARCHAR)", "STRUCT(INTEGER, INTEGER)", "VARIANT"} {
		if Supports(typeName) == nil {
			t.Errorf("%s is supported", typeName)
		}
	}
}
