use oncoprop_base::{Error, Result};
use oncoprop_proto::ListRecipesRequest;

use crate::backend::Backend;
use crate::client::Client;
use crate::console::{print, print_table};
use crate::transport::from_status;

#[derive(clap::Subcommand)]
pub enum Args {
    /// List the built-in recipes
    List,
    /// Print a recipe, to edit and pass to --recipe
    Show { name: String },
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    let listed = Client::connect(backend).await?.api.list_recipes(ListRecipesRequest {}).await.map_err(from_status)?;
    let mut recipes = listed.into_inner().recipes.into_iter();
    match args {
        Args::List => print_table(&recipes.map(|recipe| vec![recipe.name, recipe.summary]).collect::<Vec<_>>()),
        Args::Show { name } => {
            let unknown = || Error::bad_input(format!("there is no recipe `{name}`; see `oncoprop recipes list`"));
            print(recipes.find(|recipe| recipe.name == name).ok_or_else(unknown)?.text.trim_end());
        }
    }
    Ok(())
}
