//! Making a `date` without running its constructor, which would cost a row more than most formulas do.

use fuelbox_runtime::import::import;
use fuelbox_runtime::object::Object;
use fuelbox_runtime::prelude::*;

/// The days before each month of a common year, and then all of them.
const DAYS_BEFORE: [i32; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

/// `None` unless the text is a day that exists, as `YYYY-MM-DD`. The slots are those of `datetime/_date.py`.
pub fn make(text: &[u8]) -> PyResult<Option<Value>> {
    let Some([year, month, day, ordinal]) = parse(text) else { return Ok(None) };
    let class = import("datetime")?.get_attr(name!("date"))?;
    let Some(class) = class.exact::<Class>().filter(|class| class.own(name!("_ordinal")).is_some()) else {
        return Ok(None);
    };
    let date = Value::from(class.instantiate(Object)?);
    let slots = [(name!("_year"), year), (name!("_month"), month), (name!("_day"), day), (name!("_ordinal"), ordinal)];
    slots.into_iter().try_for_each(|(slot, number)| date.set_attr(slot, Value::from_i32(number)))?;
    Ok(Some(date))
}

fn parse(text: &[u8]) -> Option<[i32; 4]> {
    let [_, _, _, _, b'-', _, _, b'-', _, _] = text else { return None };
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i32::from(digit - b'0')))
    };
    let (year, month, day) = (number(&text[..4])?, number(&text[5..7])?, number(&text[8..])?);
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let before =
        |month: i32| Some(DAYS_BEFORE.get(usize::try_from(month - 1).ok()?)? + i32::from(is_leap && month > 2));
    let (start, end, past) = (before(month)?, before(month + 1)?, year - 1);
    let ordinal = past * 365 + past / 4 - past / 100 + past / 400 + start + day;
    (year > 0 && (1..=end - start).contains(&day)).then_some([year, month, day, ordinal])
}
