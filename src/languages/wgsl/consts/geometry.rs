//! Functions of whole vectors and matrices.

use super::number::{Arithmetic, round};
use super::{Evaluated, Value, each, fault};
use crate::languages::wgsl::rules;
use crate::languages::wgsl::syntax::ast::BinaryOperator::{self, *};

const ONE: &Value = &Value::Float(1.0);

pub(super) fn transpose(matrix: &Value) -> Value {
    let columns = matrix.components();
    let rows = 0..columns[0].components().len();
    rows.map(|row| columns.iter().map(|column| column.components()[row].clone()).collect()).collect()
}

impl Arithmetic {
    fn component_wise(self, left: &Value, operator: BinaryOperator, right: &Value) -> Evaluated {
        each([left, right], &|[left, right]| self.apply(left, operator, right))
    }

    pub(super) fn add(self, left: &Value, right: &Value) -> Evaluated {
        self.component_wise(left, Add, right)
    }

    pub(super) fn subtract(self, left: &Value, right: &Value) -> Evaluated {
        self.component_wise(left, Subtract, right)
    }

    pub(super) fn multiply(self, left: &Value, right: &Value) -> Evaluated {
        self.component_wise(left, Multiply, right)
    }

    pub(super) fn dot(self, left: &Value, right: &Value) -> Evaluated {
        let products = self.multiply(left, right)?;
        let products = products.components();
        products[1..].iter().try_fold(products[0].clone(), |sum, product| self.add(&sum, product))
    }

    /// `matrix * vector`.
    pub(super) fn transform(self, matrix: &Value, vector: &Value) -> Evaluated {
        transpose(matrix).components().iter().map(|row| self.dot(row, vector)).collect()
    }

    fn root(self, value: &Value) -> Value {
        Value::Float(round(value.as_float().sqrt(), self.0).unwrap_or(0.0))
    }

    pub(super) fn length(self, value: &Value) -> Evaluated {
        match value {
            Value::Float(value) => Ok(Value::Float(value.abs())),
            _ => Ok(self.root(&self.dot(value, value)?)),
        }
    }

    pub(super) fn normalize(self, vector: &Value) -> Evaluated {
        let length = self.length(vector)?;
        if !length.is_true() {
            return fault(rules::ARGUMENT_OUT_OF_RANGE, "a vector of length 0 cannot be normalized".into());
        }
        self.component_wise(vector, Divide, &length)
    }

    pub(super) fn cross(self, left: &Value, right: &Value) -> Evaluated {
        let (left, right) = (left.components(), right.components());
        let component = |(i, j): (usize, usize)| {
            self.subtract(&self.multiply(&left[i], &right[j])?, &self.multiply(&left[j], &right[i])?)
        };
        [(1, 2), (2, 0), (0, 1)].into_iter().map(component).collect()
    }

    /// By cofactors of the top row, `row`, of what is left of `columns`.
    pub(super) fn determinant(self, columns: &[Value], row: usize) -> Evaluated {
        if let [only] = columns {
            return Ok(only.components()[row].clone());
        }
        columns.iter().enumerate().try_fold(Value::Float(0.0), |sum, (index, column)| {
            let others = [&columns[..index], &columns[index + 1..]].concat();
            let term = self.multiply(&column.components()[row], &self.determinant(&others, row + 1)?)?;
            self.apply(&sum, if index % 2 == 0 { Add } else { Subtract }, &term)
        })
    }

    pub(super) fn face_forward(self, normal: &Value, incident: &Value, reference: &Value) -> Evaluated {
        let is_facing = self.dot(incident, reference)?.as_float() < 0.0;
        each([normal], &|[it]| Ok(if is_facing { it.clone() } else { self.negate(it) }))
    }

    pub(super) fn reflect(self, incident: &Value, normal: &Value) -> Evaluated {
        let twice = self.multiply(&Value::Float(2.0), &self.dot(normal, incident)?)?;
        self.subtract(incident, &self.multiply(&twice, normal)?)
    }

    pub(super) fn refract(self, incident: &Value, normal: &Value, ratio: &Value) -> Evaluated {
        let cosine = self.dot(normal, incident)?;
        let sine_squared = self.subtract(ONE, &self.multiply(&cosine, &cosine)?)?;
        let k = self.subtract(ONE, &self.multiply(&self.multiply(ratio, ratio)?, &sine_squared)?)?;
        if k.as_float() < 0.0 {
            return each([incident], &|_| Ok(Value::Float(0.0)));
        }
        let along_normal = self.add(&self.multiply(ratio, &cosine)?, &self.root(&k))?;
        self.subtract(&self.multiply(ratio, incident)?, &self.multiply(&along_normal, normal)?)
    }

    pub(super) fn mix(self, from: &Value, to: &Value, share: &Value) -> Evaluated {
        self.add(&self.multiply(from, &self.subtract(ONE, share)?)?, &self.multiply(to, share)?)
    }

    pub(super) fn smoothstep(self, low: &Value, high: &Value, x: &Value) -> Evaluated {
        let t = self.component_wise(&self.subtract(x, low)?, Divide, &self.subtract(high, low)?)?;
        let t = each([&t], &|[t]| Ok(Value::Float(t.as_float().clamp(0.0, 1.0))))?;
        let slope = self.subtract(&Value::Float(3.0), &self.multiply(&Value::Float(2.0), &t)?)?;
        self.multiply(&self.multiply(&t, &t)?, &slope)
    }
}
