const head = "id,customer,status,amount";
const [one, two, three, four] = ["1,10,paid,30", "2,20,open,5", "3,10,paid,12", "4,30,paid,8"];
const notes = "SELECT * FROM (VALUES (1, ' a  b '), (2, NULL), (3, 'x;y')) t(id, note)";

// With `from`, the input is that SQL and not the orders.
export const cases = {
  SQL: { steps: "type SQL = SELECT max(amount) AS top FROM input", rows: ["top", "30"] },
  Filter: { steps: "type Where = amount > 10", rows: [head, one, three] },
  Select: {
    steps: `pick Keep = amount | pick Keep = status | pick Keep = id | click Remove status from Keep | click Add to Rename
      pick Rename 1, column = id | type Rename 1, value = no`,
    rows: ["amount,no", "30,1", "5,2", "12,3", "8,4"],
  },
  Compute: {
    steps: `type Columns 1, name = a | type Columns 1, value = id * 2 | click Add to Columns | type Columns 2, name = b
      type Columns 2, value = a + 1`,
    from: "SELECT 4 AS id",
    rows: ["id,a,b", "4,8,9"],
  },
  Sort: {
    steps: `pick By 1 = amount | choose By 1, direction = descending | click Add to By | pick By 2 = status
      click Move By 2 up`,
    rows: [head, two, one, three, four],
  },
  Limit: { steps: "type Rows = 2 | type Skip = 1", rows: [head, two, three] },
  Sample: {
    steps: "type Rows = 1 | choose which setting = Percent | type Percent = 0",
    rows: [head],
  },
  Aggregate: {
    steps: "type Measures 1, value = count(*) | type Measures 1, name = n | pick By = status",
    rows: ["status,n", "paid,3", "open,1"],
  },
  Window: {
    steps: `type Columns 1, name = sofar | type Columns 1, value = sum(amount) | pick By = customer | click Add to Order by
      choose Order by 1, direction = descending | pick Order by 1 = id`,
    rows: [`${head},sofar`, `${one},42`, `${two},5`, `${three},12`, `${four},8`],
  },
  Pivot: {
    steps: `pick By = customer | pick Column = status | type Measures 1, name = total
      type Measures 1, value = sum(amount) | type Fill = 0`,
    rows: ["customer,open,paid", "10,0,42", "20,5,0", "30,0,8"],
  },
  Unpivot: {
    from: "SELECT 1 AS id, 2 AS a, NULL::INT AS b, 3 AS c",
    steps: "choose which setting = Keep | pick Keep = id | type Names to = key | check Drop nulls",
    rows: ["id,key,value", "1,a,2", "1,c,3"],
  },
  Unnest: {
    from: "SELECT 'x y' AS tags",
    steps: "pick Column = tags | type Split =   | type Position = at",
    rows: ["tags,at", "x,1", "y,2"],
  },
  Join: {
    steps: `pick With = customers | pick Match 1, column = customer | click Add to Fields
      pick Fields 1, value = name | choose How = left`,
    rows: [`${head},name`, `${one},Mill`, `${two},Dam`, `${three},Mill`, `${four},Weir`],
  },
  Lookup: {
    steps: `pick With = customers | pick Match 1, column = amount | pick Match 1, value = customer
      choose Unmatched = reject | click Add to Fields | type Fields 1, name = area | pick Fields 1, value = region`,
    rows: [`${head},area`, `${one},South`],
  },
  Union: {
    from: "SELECT 5 AS customer",
    steps: "pick With = customers | type Label = origin",
    rows: [
      "customer,name,region,origin",
      "5,NULL,NULL,input",
      "10,Mill,North,customers",
      "20,Dam,South,customers",
      "30,Weir,South,customers",
    ],
  },
  Clean: {
    from: notes,
    steps: `check Trim | check Squeeze | choose Case = upper | click Add to Replace | type Replace 1, Find = ;
      type Replace 1, With = - | enter Nulls = A B`,
    rows: ["id,note", "1,NULL", "2,NULL", "3,X-Y"],
  },
  Cast: {
    from: "SELECT * FROM (VALUES ('31/01/2025'), ('soon')) t(day)",
    steps: `pick Columns 1, column = day | pick Columns 1, value = DATE | type Date format = %d/%m/%Y
      choose On error = reject`,
    rows: ["day", "2025-01-31"],
  },
  Dedupe: {
    steps: "pick By = status | click Add to Order by | pick Order by 1 = amount | choose Keep = last",
    rows: [head, one, two],
  },
  "Drop nulls": { from: notes, steps: "pick Columns = note", rows: ["id,note", "1, a  b ", "3,x;y"] },
  "Fill nulls": {
    from: "SELECT * FROM (VALUES (1, 'a'), (NULL, NULL)) t(n, note)",
    steps: "click Add to Values | pick Values 1, column = note | type Values 1, value = 007 | pick Down = n",
    rows: ["n,note", "1,a", "1,007"],
  },
  Mapping: {
    steps: `type Columns 1, Name = state | pick Columns 1, Column = status | choose Columns 1, more settings = Codes
      click Add to Columns 1, Codes | enter Columns 1, Codes 1, Is = paid | type Columns 1, Codes 1, Then = done
      choose Columns 1, more settings = Default | type Columns 1, Default = other | click Add to Columns
      type Columns 2, Name = buyer | pick Columns 2, Column = customer | choose Columns 2, more settings = Lookup
      pick Columns 2, Lookup, With = customers | pick Columns 2, Lookup, Match = customer
      pick Columns 2, Lookup, Field = name`,
    rows: ["state,buyer", "done,Mill", "other,Dam", "done,Mill", "done,Weir"],
  },
  Export: {
    steps: "type File = out/all.csv | type Delimiter = ; | check BOM",
    file: `\ufeff${[head, one, two, three, four].join("\n").replaceAll(",", ";")}\n`,
    rows: [head, one, two, three, four],
  },
  big: {
    steps: "click Add to Params | pick Params 1, name = floor | type Params 1, value = 10",
    rows: ["id,amount", "1,30", "3,12"],
  },
};
