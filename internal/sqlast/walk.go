package sqlast

import (
	"slices"
	"strings"

	"penstock/internal/diag"
)

type walker struct {
	query    *Query
	problems diag.List
	// byPlace counts the expressions that pick columns by place rather than by name, as * and #1 do.
	byPlace int
}

// walk visits every object below node. Scope holds the CTEs that are visible there, in lower case.
func (w *walker) walk(node any, scope []string) {
	switch n := node.(type) {
	case []any:
		for _, item := range n {
			w.walk(item, scope)
		}
	case map[string]any:
		w.walk(tree(n), scope)
	case tree:
		// A CTE sees those before it, and itself only in the recursive half of its union.
		for _, cte := range n.child("cte_map").children("map") {
			w.walk(cte["value"], scope)
			scope = append(slices.Clip(scope), strings.ToLower(cte.text("key")))
			w.query.CTEs = append(w.query.CTEs, cte.text("key"))
		}
		w.inspect(n, scope)
		for key, child := range n {
			switch {
			case key == "cte_map":
			case key == "right" && n.text("type") == "RECURSIVE_CTE_NODE":
				w.walk(child, append(slices.Clip(scope), strings.ToLower(n.text("cte_name"))))
			default:
				w.walk(child, scope)
			}
		}
	}
}

func (w *walker) inspect(n tree, scope []string) {
	if n["sample"] != nil {
		seed, seeded := n.child("sample")["seed"].(float64)
		w.query.Volatile = w.query.Volatile || (seeded && seed < 0)
		w.query.OrderDependent = true
	}
	if class := n.text("class"); class != "" {
		w.expression(n, class)
		return
	}
	switch kind := n.text("type"); kind {
	case "BASE_TABLE":
		w.table(n, scope)
	case "TABLE_FUNCTION":
		w.call(n)
	case "SHOW_REF":
		if n["query"] == nil {
			w.refuse(n, "SHOW is not allowed").Hintf("DESCRIBE NAME gives the columns of a source or a shared pipe")
		}
	case "JOIN":
		w.query.Joins = true
		w.query.OrderDependent = w.query.OrderDependent || n.text("ref_type") == "POSITIONAL" || n.text("ref_type") == "ASOF"
	case "DISTINCT_MODIFIER":
		w.query.OrderDependent = w.query.OrderDependent || n["distinct_on_targets"] != nil
	case "ORDER_MODIFIER":
		for _, order := range n.children("orders") {
			w.refuseValueAsColumn(order.child("expression"))
		}
	case "SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE":
		w.stars(n)
		for _, group := range n.children("group_expressions") {
			w.refuseValueAsColumn(group)
		}
	default:
		if strings.HasPrefix(kind, "LIMIT_") {
			w.query.OrderDependent = true
		}
		if strings.HasSuffix(kind, "_NODE") {
			w.refuse(n, "only SELECT is allowed here, inside WITH too")
		}
	}
}

func (w *walker) expression(n tree, class string) {
	name := strings.ToLower(n.text("function_name"))
	w.checkStateCall(n, name)
	switch class {
	case "PARAMETER":
		w.query.Params[n.text("identifier")] = w.place(n)
	case "COLUMN_REF":
		path := n.texts("column_names")
		w.query.Columns[strings.ToLower(path[len(path)-1])] = true
		w.query.Volatile = w.query.Volatile || (len(path) == 1 && clockWords[strings.ToLower(path[0])])
	case "SUBQUERY":
		w.query.Joins = w.query.Joins || n.text("subquery_type") != "SCALAR"
	case "STAR", "POSITIONAL_REFERENCE":
		w.byPlace++
	case "WINDOW":
		byRows := strings.HasSuffix(n.text("start"), "_ROWS") || strings.HasSuffix(n.text("end"), "_ROWS")
		w.query.OrderDependent = w.query.OrderDependent || byRows || orderDependent[name]
	case "FUNCTION":
		if forbidden[name] {
			w.refuse(n, "the function "+name+" is not allowed").Hintf("it reaches into the engine rather than the data")
		}
		// With one argument, age() measures from today.
		w.query.Draws = w.query.Draws || drawing[name]
		w.query.Volatile = w.query.Volatile || volatile[name] || (name == "age" && len(n.children("arguments")) < 2)
		w.query.OrderDependent = w.query.OrderDependent || orderDependent[name]
	}
}

// refuseValueAsColumn catches ORDER BY {{ column }}, which would silently order by a constant.
func (w *walker) refuseValueAsColumn(key tree) {
	if key.text("class") == "CAST" && key.child("child").text("class") == "PARAMETER" {
		w.refuse(key, "this is a value, so it cannot choose a column").
			Hintf("use {{ var.NAME | identifier }}, or choose between columns with {%% if %%}")
	}
}

func (w *walker) place(n tree) diag.Text {
	start, length := n.location()
	return At(w.query.SQL, start, length)
}

func (w *walker) refuse(n tree, message string) *diag.Diagnostic {
	problem := w.place(n).Errorf(diag.Forbidden, "%s", message)
	w.problems = append(w.problems, problem)
	return problem
}
