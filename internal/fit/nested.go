package fit

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"penstock/internal/infer"
)

var double = infer.TypeOf("DOUBLE")

// value converts the JSON value at the cursor. It writes nothing for a null.
func (c *checker) value(s *shape) (isNull bool, err error) {
	switch first := c.peek(); {
	case first == '{' && s.kind == structKind:
		base := len(c.states)
		err = c.object(s)
		c.states = c.states[:base]
	case first == '{' && s.kind == mapKind:
		err = c.entries(s)
	case first == '[' && s.kind == listKind:
		err = c.list(s)
	case first != 'n' && s.kind == jsonKind:
		err = c.copyJSON()
	case first == '{':
		err = misfitf("an object is not %.100s", s.name)
	case first == '[':
		err = misfitf("an array is not %.100s", s.name)
	default:
		if err = c.readScalar(first); err != nil || first == 'n' {
			return true, err
		}
		err = c.scalar(s)
	}
	return false, err
}

func (c *checker) valueOrNull(s *shape) error {
	isNull, err := c.value(s)
	if isNull {
		c.out = append(c.out, "null"...)
	}
	return err
}

// object leaves the states of its fields on the stack.
func (c *checker) object(s *shape) error {
	base := len(c.states)
	c.states = append(c.states, make([]state, len(s.fields))...)
	c.out = append(c.out, '{')
	err := c.enter()
	for i, position := 0, -1; err == nil; i++ {
		var more bool
		if more, err = c.next(i, '}'); !more {
			break
		}
		if c.flaw != nil {
			return misfitValue(c.text, c.flaw)
		}
		if position = s.find(c.text, position+1); position < 0 {
			return unknownField(c.text, s)
		}
		f, before := &s.fields[position], len(c.out)
		if c.states[base+position] != absent {
			return within("."+f.name, misfitf("the field is given twice"))
		}
		c.out = append(c.out, f.prefix...)
		switch isNull, err := c.value(f.shape); {
		case err != nil:
			return within("."+f.name, err)
		case isNull:
			c.out, c.states[base+position] = c.out[:before], empty
		default:
			c.out, c.states[base+position] = append(c.out, ','), filled
		}
	}
	c.close('}')
	return err
}

// close ends an array or an object, each of whose items has a comma after it.
func (c *checker) close(closer byte) {
	if last := len(c.out) - 1; c.out[last] == ',' {
		c.out = c.out[:last]
	}
	c.out = append(c.out, closer)
}

// each calls item with the cursor before each value of an array or an object.
func (c *checker) each(item func(position int) error) (count int, err error) {
	opener := c.data[c.at]
	c.out = append(c.out, opener)
	for err = c.enter(); err == nil; count++ {
		var more bool
		if more, err = c.next(count, closerOf(opener)); !more {
			break
		}
		if err = item(count); len(c.out) > MaxRow {
			return count, ErrTooLarge
		}
		c.out = append(c.out, ',')
	}
	c.close(closerOf(opener))
	return count, err
}

func (c *checker) list(s *shape) error {
	count, err := c.each(func(position int) error {
		if err := c.valueOrNull(s.item); err != nil {
			return within("["+strconv.Itoa(position+1)+"]", err)
		}
		return nil
	})
	if err == nil && s.size > 0 && count != s.size {
		return misfitf("an array of %d is not %.100s", count, s.name)
	}
	return err
}

func (c *checker) entries(s *shape) error {
	keys := map[string]bool{}
	_, err := c.each(func(int) error {
		if c.flaw != nil {
			return misfitValue(c.text, c.flaw)
		}
		start := len(c.out)
		if err := c.fromText(s.key, c.text); err != nil {
			return err
		}
		if c.out[start] != '"' {
			c.out = fmt.Appendf(c.out[:start], `"%s"`, string(c.out[start:]))
		}
		key := string(c.out[start:])
		if keys[key] {
			return misfitValue(c.text, errors.New("is twice a key of one map"))
		}
		keys[key], c.out = true, append(c.out, ':')
		if err := c.valueOrNull(s.item); err != nil {
			return within(fmt.Sprintf("[%.60s]", key[1:len(key)-1]), err)
		}
		return nil
	})
	return err
}

// copyJSON writes any value without its white space.
func (c *checker) copyJSON() error {
	first := c.peek()
	if first == '{' || first == '[' {
		_, err := c.each(func(int) error {
			if first == '{' {
				if c.out = append(append(c.out, c.raw...), ':'); c.flaw != nil {
					return misfitValue(c.text, c.flaw)
				}
			}
			return c.copyJSON()
		})
		return err
	}
	if err := c.readScalar(first); err != nil {
		return err
	}
	switch {
	case c.flaw != nil:
		return misfitValue(c.text, c.flaw)
	case first == '"', first == 't', first == 'f', first == 'n':
	case !isDigit(c.raw[len(c.raw)-1]):
		return misfitValue(c.raw, errors.New("is not JSON"))
	case bytes.ContainsAny(c.raw, ".eE"):
		// DuckDB keeps every digit of a whole number, but takes any other for a DOUBLE.
		if _, err := c.plain.AppendNumber(c.out, c.raw, double); err != nil {
			return misfitValue(c.raw, errors.New("would be rounded inside JSON; send it as a string"))
		}
	}
	c.out = append(c.out, c.raw...)
	return nil
}
