//! A builder of CNF: clauses, at-most-one constraints, and Tseitin-encoded binary arithmetic.

pub(super) type Literal = i32;

pub(super) const TRUE: Literal = 1;
pub(super) const FALSE: Literal = -TRUE;

pub(super) struct Circuit<'a> {
    sink: &'a mut dyn FnMut(&[Literal]),
    variables: Literal,
    legend: Vec<String>,
    clause: Vec<Literal>,
}

impl<'a> Circuit<'a> {
    pub fn new(sink: &'a mut dyn FnMut(&[Literal])) -> Self {
        sink(&[TRUE]);
        Self { sink, variables: TRUE, legend: Vec::new(), clause: Vec::new() }
    }

    pub fn finish(self) -> (Vec<String>, usize) {
        (self.legend, self.variables as usize)
    }

    pub fn fresh(&mut self) -> Literal {
        self.variables += 1;
        self.variables
    }

    /// New variables, with a line in the legend. `index` names their position, from 0.
    pub fn list(&mut self, size: usize, index: &str, meaning: &str) -> Vec<Literal> {
        self.legend.push(format!("{} + {index}: {meaning}", self.variables + 1));
        (0..size).map(|_| self.fresh()).collect()
    }

    pub fn table(
        &mut self,
        rows: usize,
        columns: usize,
        [row, column]: [&str; 2],
        meaning: &str,
    ) -> Vec<Vec<Literal>> {
        let all = self.list(rows * columns, &format!("{columns} * {row} + {column}"), meaning);
        all.chunks(columns).map(<[_]>::to_vec).collect()
    }

    /// At least one of the literals is true.
    pub fn any(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.clause.clear();
        self.clause.extend(literals.into_iter().filter(|&literal| literal != FALSE));
        if self.clause.is_empty() {
            self.clause.push(FALSE);
        }
        if !self.clause.contains(&TRUE) {
            (self.sink)(&self.clause);
        }
    }

    /// If all `conditions` are true, so is one of the `options`.
    pub fn implies(&mut self, conditions: &[Literal], options: impl IntoIterator<Item = Literal>) {
        self.any(conditions.iter().map(|&condition| -condition).chain(options));
    }

    /// A variable that is true exactly if one of the literals is.
    pub fn or(&mut self, literals: &[Literal]) -> Literal {
        let gate = self.fresh();
        literals.iter().for_each(|&literal| self.any([-literal, gate]));
        self.implies(&[gate], literals.iter().copied());
        gate
    }

    /// The sequential counter (Sinz, 2005): `seen` is true from the first true literal on.
    pub fn at_most_one(&mut self, literals: &[Literal]) {
        let mut seen = FALSE;
        for &literal in literals {
            let next = self.fresh();
            self.any([-seen, -literal]);
            self.any([-seen, next]);
            self.any([-literal, next]);
            seen = next;
        }
    }

    pub fn exactly_one(&mut self, literals: &[Literal]) {
        self.any(literals.iter().copied());
        self.at_most_one(literals);
    }

    /// If all `conditions` are true, the numbers are equal. Numbers are lists of bits, lowest
    /// first, and padded with zeros.
    pub fn equal_if(&mut self, conditions: &[Literal], a: &[Literal], b: &[Literal]) {
        for place in 0..a.len().max(b.len()) {
            let (a, b) = (bit(a, place), bit(b, place));
            self.implies(conditions, [-a, b]);
            self.implies(conditions, [a, -b]);
        }
    }

    /// The sum, one bit longer than the longer number, so that it never overflows.
    pub fn sum(&mut self, a: &[Literal], b: &[Literal]) -> Vec<Literal> {
        let mut digits = Vec::new();
        let mut carry = FALSE;
        for place in 0..a.len().max(b.len()) {
            let x = bit(a, place);
            let y = bit(b, place);
            let z = carry;
            let digit = self.fresh();
            carry = self.fresh();
            for sign in [1, -1] {
                let x = sign * x;
                let y = sign * y;
                let z = sign * z;
                let digit = sign * digit;
                let carry = sign * carry;
                // The digit is set if one or three inputs are, and the carry if any two are.
                // With the signs turned, the same clauses say when they are clear.
                [[x, y, z], [x, -y, -z], [-x, y, -z], [-x, -y, z]]
                    .iter()
                    .for_each(|odd| self.implies(odd, [digit]));
                [[x, y], [x, z], [y, z]].iter().for_each(|two| self.implies(two, [carry]));
            }
            digits.push(digit);
        }
        digits.push(carry);
        digits
    }

    /// The sum of many numbers, by a balanced tree of adders.
    pub fn total(&mut self, numbers: &[Vec<Literal>]) -> Vec<Literal> {
        if numbers.len() < 2 {
            return numbers.concat();
        }
        let (first, second) = numbers.split_at(numbers.len() / 2);
        let first = self.total(first);
        let second = self.total(second);
        self.sum(&first, &second)
    }

    /// Long multiplication by a positive constant.
    pub fn product(&mut self, number: &[Literal], factor: u64) -> Vec<Literal> {
        let places = (0..u64::BITS as usize).filter(|place| factor >> place & 1 == 1);
        let shifted = places.map(|place| [&vec![FALSE; place], number].concat());
        shifted.reduce(|total, next| self.sum(&total, &next)).unwrap_or_default()
    }
}

pub(super) fn constant(value: u64) -> Vec<Literal> {
    (0..u64::BITS - value.leading_zeros())
        .map(|place| if value >> place & 1 == 1 { TRUE } else { FALSE })
        .collect()
}

fn bit(number: &[Literal], place: usize) -> Literal {
    number.get(place).copied().unwrap_or(FALSE)
}
