//! The flags of `--rows`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Rows")]
pub struct RowOptions {
    /// Evaluate it for each row of a CSV or JSON Lines file, or of - for standard input, and add the result as a column
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "key"])]
    pub rows: Option<PathBuf>,
    /// Write the rows here, all or none, in place of standard output
    #[arg(long, short, value_name = "FILE", requires = "rows")]
    pub output: Option<PathBuf>,
    /// The name of the new column [default: result]
    #[arg(long, value_name = "NAME", requires = "rows")]
    column: Option<String>,
    /// Add a column with each row's fuel
    #[arg(long, value_name = "NAME", requires = "rows")]
    pub fuel_column: Option<String>,
    /// Add a column that says why a row failed
    #[arg(long, value_name = "NAME", requires = "rows")]
    pub error_column: Option<String>,
    /// Limit the fuel of each row. One that needs more fails alone
    #[arg(long, value_name = "N", requires = "rows", value_parser = fuelbox::parse_count)]
    pub row_fuel: Option<u64>,
    /// Read this column of a CSV file as text, even where it looks like a number or a date
    #[arg(long, value_name = "COLUMN", requires = "rows")]
    pub text: Vec<String>,
    /// The decimal mark of a CSV file's numbers, where that is in doubt
    #[arg(long, value_name = "MARK", requires = "rows", value_parser = [".", ","])]
    pub decimal_mark: Option<String>,
}

impl RowOptions {
    /// The result's, then any for the fuel and the error.
    pub fn added_columns(&self) -> Vec<&str> {
        let optional = [&self.fuel_column, &self.error_column].into_iter().flatten().map(String::as_str);
        std::iter::once(self.column.as_deref().unwrap_or("result")).chain(optional).collect()
    }
}
