//! tool_code
